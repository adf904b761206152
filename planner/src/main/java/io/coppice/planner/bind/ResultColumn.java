package io.coppice.planner.bind;

import io.coppice.engine.types.SqlType;

/// A column of a statement's result.
///
/// @param tableOid of the table that it comes straight from, or 0
/// @param columnId its id in that table, or 0
public record ResultColumn(String name, SqlType type, long tableOid, int columnId) {}

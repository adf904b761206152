package io.coppice.planner.bind;

import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// A column of a statement's result.
///
/// @param tableOid of the table that it comes straight from, or 0
/// @param columnId its id in that table, or 0
public record ResultColumn(
        String name, SqlType type, long tableOid, int columnId, @Nullable Collation collation) {
    public ResultColumn(String name, SqlType type, long tableOid, int columnId) {
        this(name, type, tableOid, columnId, null);
    }
}

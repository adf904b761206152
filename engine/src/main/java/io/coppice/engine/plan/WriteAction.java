package io.coppice.engine.plan;

/// What a write does to a table with the rows that it is given.
public sealed interface WriteAction {
    TableRef table();

    record Insert(TableRef table) implements WriteAction {}
}

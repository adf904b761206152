package io.coppice.datanode.shard;

import io.coppice.datanode.rows.IdSet;

/// The ids of the rows that one statement has updated or deleted in a shard.
record StepChanges(int statement, IdSet ids) {
    StepChanges(int statement) {
        this(statement, new IdSet());
    }
}

package io.coppice.engine.prune;

/// What is known of some stored rows without reading them.
@FunctionalInterface
public interface ColumnFacts {
    Summary summary(int column);

    /// False only if the column holds no value with any of these `ValueHash`es.
    default boolean mayContainAny(int column, long[] hashes) {
        return true;
    }
}

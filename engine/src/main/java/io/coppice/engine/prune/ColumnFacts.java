package io.coppice.engine.prune;

import org.jspecify.annotations.Nullable;

/// What is known of some stored rows without reading them.
@FunctionalInterface
public interface ColumnFacts {
    Summary summary(int column);

    /// False only if the column holds no value with any of these `ValueHash`es.
    default boolean mayContainAny(int column, long[] hashes) {
        return true;
    }

    default JsonField.@Nullable Facts field(JsonField field) {
        return null;
    }
}

package io.coppice.cluster.replica;

import java.util.List;
import java.util.function.BooleanSupplier;

/// What a node runs on one of its replicas.
public interface ReplicaService extends AutoCloseable {
    /// Whether some of its files are known to be damaged.
    default boolean isDamaged() {
        return false;
    }

    /// Reads all its files, and returns a message for each one that is damaged.
    default List<String> verify() {
        return List.of();
    }

    /// Whether another node could follow the log from the next snapshot on.
    default boolean canBeFollowed() {
        return true;
    }

    /// Runs `action` at a moment when no transaction would be lost with the leadership, and returns
    /// its result; or false if no such moment comes soon.
    default boolean whenQuiet(BooleanSupplier action) {
        return action.getAsBoolean();
    }

    @Override
    void close();
}

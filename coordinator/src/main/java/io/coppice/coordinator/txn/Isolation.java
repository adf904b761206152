package io.coppice.coordinator.txn;

public enum Isolation {
    READ_COMMITTED,
    REPEATABLE_READ,
    SERIALIZABLE;

    /// Whether all statements of a transaction read at one moment.
    public boolean keepsSnapshot() {
        return this != READ_COMMITTED;
    }
}

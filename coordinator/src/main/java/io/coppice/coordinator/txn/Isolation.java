package io.coppice.coordinator.txn;

public enum Isolation {
    READ_COMMITTED,
    REPEATABLE_READ
}

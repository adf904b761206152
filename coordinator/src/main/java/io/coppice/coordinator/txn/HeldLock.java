package io.coppice.coordinator.txn;

/// A table or advisory lock that a session has, or waits for.
///
/// @param key an oid, or the number that the application chose
public record HeldLock(Kind kind, long key, TableLock mode, boolean granted) {
    public enum Kind {
        OBJECT,
        ADVISORY,
        ADVISORY_PAIR
    }
}

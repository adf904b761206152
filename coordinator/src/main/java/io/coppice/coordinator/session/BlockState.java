package io.coppice.coordinator.session;

/// Where a session stands with its transaction.
public enum BlockState {
    IDLE,
    /// In a transaction that ends with the message, or at the next Sync.
    IMPLICIT,
    /// After BEGIN.
    EXPLICIT,
    /// After an error in an explicit block, which only a rollback leaves.
    FAILED
}

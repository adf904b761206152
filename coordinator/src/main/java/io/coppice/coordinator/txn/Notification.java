package io.coppice.coordinator.txn;

/// What NOTIFY sends.
///
/// @param sender the session's `pg_backend_pid()`
public record Notification(int sender, String channel, String payload) {
    private static final long OVERHEAD_BYTES = 64;

    /// About what it takes of the heap.
    long bytes() {
        return OVERHEAD_BYTES + channel.length() + payload.length();
    }
}

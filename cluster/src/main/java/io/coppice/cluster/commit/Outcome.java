package io.coppice.cluster.commit;

import io.coppice.engine.stored.Stored;

/// How a transaction ended.
///
/// @param timestamp of its commit, if positive
@Stored(fields = "timestamp")
public record Outcome(long timestamp) {
    public static final Outcome ABORTED = new Outcome(0);

    /// The answer of a deciding group that has neither a prepared transaction nor a decision. It has
    /// not committed just now, though it may have long ago.
    public static final Outcome FORGOTTEN = new Outcome(-1);

    public boolean committed() {
        return timestamp > 0;
    }
}

package io.coppice.cluster.commit;

import io.coppice.engine.stored.Stored;

/// Names a transaction for good.
///
/// @param coordinator the id of the node that runs it
/// @param session unique in the cluster and across restarts; locks are waited for by session
@Stored(fields = "coordinator session number")
public record TransactionId(int coordinator, long session, long number) {
    @Override
    public String toString() {
        return session + "/" + number;
    }
}

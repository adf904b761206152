package io.coppice.cluster.client;

import io.coppice.consensus.NotLeader;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.function.Function;

/// Turns the loss of leadership into the errors that callers on other nodes understand.
public final class LeadershipErrors {
    private LeadershipErrors() {}

    /// `handler`, failing with NOT_LEADER if nothing was logged, and with 08007 if something may be.
    public static <Q, R> Function<Q, R> reporting(Function<Q, R> handler) {
        return request -> {
            try {
                return handler.apply(request);
            } catch (NotLeader e) {
                throw errorFor(e);
            }
        };
    }

    public static SqlError errorFor(NotLeader cause) {
        return SqlError.of(
                cause.outcomeUnknown()
                        ? SqlState.TRANSACTION_RESOLUTION_UNKNOWN
                        : SqlState.NOT_LEADER,
                "%s",
                cause.getMessage());
    }

    public static SqlError notLeading(int group) {
        return SqlError.of(SqlState.NOT_LEADER, "this node does not lead group %d", group);
    }
}

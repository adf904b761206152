package io.coppice.cluster.replica;

import io.coppice.consensus.Membership;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import java.util.List;

/// What is asked of a node about its replicas, whether or not it leads.
public final class ReplicaMessages {
    private ReplicaMessages() {}

    public enum Condition {
        SOUND,
        /// Missing, damaged or unable to go on: it must be copied again.
        LOST,
        /// The node is starting, or its disk is full.
        UNREADY
    }

    /// @param node the id that the one asked must have
    record Inspect(int group, int node) implements Request<Condition> {}

    /// From a leader, to a node that does not vote: start afresh with an empty replica.
    record OpenReplica(int group, int node, Membership.Standing leader) implements Request<Done> {}

    public record ListReplicas() implements Request<ReplicaList> {}

    /// @param hasRoom whether its disk has more than the reserve free
    public record ReplicaList(List<ReplicaReport> replicas, boolean hasRoom) {}

    /// @param committed the index of the last entry that it knows to be committed
    public record ReplicaReport(
            int group, boolean leads, boolean votes, Condition condition, long committed) {}

    /// Has every file of the node's replicas read, and its checksums compared.
    public record VerifyReplicas() implements Request<Damage> {}

    public record Damage(List<String> messages) {}
}

package io.coppice.cluster.client;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.engine.stored.Stored;
import io.coppice.transport.Address;
import java.util.List;
import java.util.UUID;

/// What may be asked of the topology. Asking twice does no harm.
public sealed interface TopologyChange {
    /// Joins the cluster, or announces a known node's address. Either ends the lease that the node had.
    ///
    /// @param founders from a coordinator that starts a new cluster: all that do, in the order of their ids
    /// @param takesLease whether a coordinator gets a new one
    @Stored(
            tag = "Register",
            fields = "identity role address embedded founders takesLease unguarded")
    record Register(
            UUID identity,
            Topology.Role role,
            Address address,
            boolean embedded,
            List<Address> founders,
            boolean takesLease,
            boolean unguarded)
            implements TopologyChange {
        /// Changes nothing about a known node but its lease.
        public static Register again(Topology.Node node, boolean takesLease) {
            return new Register(
                    requireNonNull(node.identity()),
                    node.role(),
                    node.address(),
                    node.embedded(),
                    List.of(),
                    takesLease,
                    node.unguarded());
        }
    }

    /// Ends a coordinator's lease, unless it has another by now.
    @Stored(tag = "RevokeLease", fields = "node lease")
    record RevokeLease(int node, long lease) implements TopologyChange {}

    /// Makes the replica groups, if there are none yet and at least `datanodes` have joined.
    @Stored(tag = "FormGroups", fields = "datanodes replicas")
    record FormGroups(int datanodes, int replicas) implements TopologyChange {}

    /// Makes a group for each datanode that has none to lead, and evens out the replicas.
    @Stored(tag = "Spread")
    record Spread() implements TopologyChange {}

    @Stored(tag = "SetReplicas", fields = "replicas")
    record SetReplicas(int replicas) implements TopologyChange {}

    @Stored(tag = "Drain", fields = "node")
    record Drain(int node) implements TopologyChange {}

    @Stored(tag = "Remove", fields = "node")
    record Remove(int node) implements TopologyChange {}

    /// From a group's leader: its voters are the nodes that `epoch` named.
    @Stored(tag = "Arrived", fields = "group epoch")
    record Arrived(int group, long epoch) implements TopologyChange {}
}

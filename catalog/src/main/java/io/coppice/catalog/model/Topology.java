package io.coppice.catalog.model;

import io.coppice.transport.Address;
import java.util.List;
import java.util.UUID;

/// The nodes of the cluster and its replica groups. It changes outside transactions.
///
/// @param groups empty until enough datanodes have joined
public record Topology(long version, List<Node> nodes, List<ReplicaGroup> groups) {
    /// The group of the catalog itself, which the coordinators hold.
    public static final int CATALOG_GROUP = 0;

    public enum Role {
        COORDINATOR,
        DATANODE
    }

    /// @param identity drawn when the node's data folder was made; its address may change
    public record Node(int id, UUID identity, Role role, Address address) {}

    /// @param nodes the ids of its one or three datanodes
    public record ReplicaGroup(int id, List<Integer> nodes) {}

    public Node node(int id) {
        return nodes.stream().filter(node -> node.id() == id).findFirst().orElseThrow();
    }

    public List<Node> nodes(Role role) {
        return nodes.stream().filter(node -> node.role() == role).toList();
    }

    public List<Integer> groupIds() {
        return groups.stream().map(ReplicaGroup::id).toList();
    }

    public List<Node> members(int group) {
        return groups.stream()
                .filter(found -> found.id() == group)
                .flatMap(found -> found.nodes().stream())
                .map(this::node)
                .toList();
    }

    /// The group of undistributed tables and of the designated copies of reference tables.
    public int homeGroup() {
        return groups.getFirst().id();
    }
}

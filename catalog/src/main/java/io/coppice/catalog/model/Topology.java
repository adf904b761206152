package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;
import io.coppice.transport.Address;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The nodes of the cluster and its replica groups. It changes outside transactions.
///
/// @param replicas how many datanodes should hold each group; zero until there are groups
/// @param nodes by id, the removed ones included, so that no id is given twice
/// @param catalog the group that the coordinators hold
/// @param groups empty until enough datanodes have joined. None is ever taken away
@Stored(fields = "version replicas nodes catalog groups")
public record Topology(
        long version,
        int replicas,
        List<Node> nodes,
        ReplicaGroup catalog,
        List<ReplicaGroup> groups) {
    /// The group of the catalog itself.
    public static final int CATALOG_GROUP = 0;

    /// The group of undistributed tables and of the designated copies of reference tables.
    public static final int HOME_GROUP = 1;

    public static final Topology EMPTY =
            new Topology(
                    0, 0, List.of(), ReplicaGroup.foundedBy(CATALOG_GROUP, List.of()), List.of());

    public enum Role {
        COORDINATOR,
        DATANODE
    }

    public enum State {
        ACTIVE,
        /// It gives its replicas to others, and gets no new ones.
        DRAINED,
        REMOVED
    }

    /// @param identity drawn when the node's data folder was made; null for a founder not yet heard from
    /// @param embedded whether it shares a JVM with the others, and takes a new address at each start
    /// @param lease under which a coordinator grants locks: the version that gave it, or zero for none
    /// @param unguarded whether its ports take any caller, although nobody has said `--insecure`
    @Stored(fields = "id identity role address embedded state lease unguarded")
    public record Node(
            int id,
            @Nullable UUID identity,
            Role role,
            Address address,
            boolean embedded,
            State state,
            long lease,
            boolean unguarded) {
        public Node in(State next) {
            return with(next, next == State.REMOVED ? 0 : lease);
        }

        public Node withoutLease() {
            return with(state, 0);
        }

        private Node with(State state, long lease) {
            return new Node(id, identity, role, address, embedded, state, lease, unguarded);
        }
    }

    /// Where a group should be. Its leader brings the voters into line, and then says so.
    ///
    /// @param nodes those that should hold it; the first should lead
    /// @param leaving others that may hold it still
    /// @param founders those that start it with an empty log; none once its voters have changed
    /// @param epoch counts the changes of `nodes`
    @Stored(fields = "id nodes leaving founders epoch settled")
    public record ReplicaGroup(
            int id,
            List<Integer> nodes,
            List<Integer> leaving,
            List<Integer> founders,
            long epoch,
            boolean settled) {
        public static ReplicaGroup foundedBy(int id, List<Integer> nodes) {
            return new ReplicaGroup(id, nodes, List.of(), nodes, 0, true);
        }

        /// Every node that has a replica, or is about to.
        public List<Integer> holders() {
            return Stream.concat(nodes.stream(), leaving.stream()).toList();
        }

        public boolean hasOneCopy() {
            return nodes.size() + leaving.size() == 1;
        }

        public ReplicaGroup movedTo(List<Integer> next) {
            return next.equals(nodes)
                    ? this
                    : new ReplicaGroup(
                            id,
                            List.copyOf(next),
                            holders().stream().filter(node -> !next.contains(node)).toList(),
                            founders,
                            epoch + 1,
                            false);
        }

        public ReplicaGroup arrived() {
            return new ReplicaGroup(id, nodes, List.of(), List.of(), epoch, true);
        }
    }

    public static String nameOf(int group) {
        return group == CATALOG_GROUP ? "the catalog" : "replica group " + group;
    }

    public Optional<Node> findNode(int id) {
        for (Node node : nodes) {
            if (node.id() == id) {
                return Optional.of(node);
            }
        }
        return Optional.empty();
    }

    public Node node(int id) {
        return findNode(id).orElseThrow();
    }

    /// All but the removed ones.
    public List<Node> presentNodes() {
        return nodes.stream().filter(node -> node.state() != State.REMOVED).toList();
    }

    /// All of a role but the removed ones.
    public List<Node> nodes(Role role) {
        return presentNodes().stream().filter(node -> node.role() == role).toList();
    }

    /// The coordinators that may grant locks.
    public List<Node> leaseHolders() {
        return nodes.stream().filter(node -> node.lease() != 0).toList();
    }

    /// Zero if the node has none.
    public long leaseOf(int id) {
        return findNode(id).map(Node::lease).orElse(0L);
    }

    /// Whether a node may delete its copy of a group. A topology that does not know the node says nothing about that.
    public boolean releases(ReplicaGroup group, int node) {
        return findNode(node).isPresent() && !group.holders().contains(node);
    }

    public List<Node> activeDatanodes() {
        return nodes(Role.DATANODE).stream().filter(node -> node.state() == State.ACTIVE).toList();
    }

    public List<Integer> groupIds() {
        return groups.stream().map(ReplicaGroup::id).toList();
    }

    /// The catalog's group, then the others.
    public List<ReplicaGroup> allGroups() {
        return Stream.concat(Stream.of(catalog), groups.stream()).toList();
    }

    public Optional<ReplicaGroup> findGroup(int id) {
        if (id == CATALOG_GROUP) {
            return Optional.of(catalog);
        }
        for (ReplicaGroup group : groups) {
            if (group.id() == id) {
                return Optional.of(group);
            }
        }
        return Optional.empty();
    }

    public List<ReplicaGroup> groupsOn(int node) {
        return allGroups().stream().filter(group -> group.holders().contains(node)).toList();
    }

    /// The holders of a group, the one that should lead first.
    public List<Node> members(int group) {
        return findGroup(group).stream()
                .flatMap(found -> found.holders().stream())
                .map(this::node)
                .toList();
    }
}

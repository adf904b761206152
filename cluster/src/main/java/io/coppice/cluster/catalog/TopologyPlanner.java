package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Topology;
import io.coppice.catalog.model.Topology.Node;
import io.coppice.catalog.model.Topology.ReplicaGroup;
import io.coppice.catalog.model.Topology.Role;
import io.coppice.catalog.model.Topology.State;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Works out the topology that follows a change. Every replica of the catalog gets the same one.
final class TopologyPlanner {
    private final Topology before;
    private final SortedMap<Integer, Node> nodes = new TreeMap<>();
    private ReplicaGroup catalog;
    private List<ReplicaGroup> groups;
    private int replicas;

    private TopologyPlanner(Topology before) {
        this.before = before;
        before.nodes().forEach(node -> nodes.put(node.id(), node));
        catalog = before.catalog();
        groups = before.groups();
        replicas = before.replicas();
    }

    /// @throws SqlError if the change is refused
    static Topology after(Topology before, TopologyChange change) {
        TopologyPlanner planner = new TopologyPlanner(before);
        switch (change) {
            case TopologyChange.Register node -> planner.register(node);
            case TopologyChange.RevokeLease(int node, long lease) ->
                    planner.revoke(planner.known(node), lease);
            case TopologyChange.FormGroups(int datanodes, int replicas) ->
                    planner.form(datanodes, replicas);
            case TopologyChange.Spread _ ->
                    planner.assignReplicas(
                            Math.max(before.groups().size(), before.activeDatanodes().size()),
                            true);
            case TopologyChange.SetReplicas(int replicas) -> planner.setReplicas(replicas);
            case TopologyChange.Drain(int node) -> planner.drain(node);
            case TopologyChange.Remove(int node) -> planner.remove(planner.known(node));
            case TopologyChange.Arrived(int group, long epoch) -> planner.arrive(group, epoch);
        }
        return planner.at(before.version()).equals(before)
                ? before
                : planner.at(before.version() + 1);
    }

    private Topology at(long version) {
        return new Topology(version, replicas, List.copyOf(nodes.values()), catalog, groups);
    }

    private Topology now() {
        return at(before.version());
    }

    private void register(TopologyChange.Register arrival) {
        if (nodes.isEmpty()) {
            found(arrival.founders());
        }
        Optional<Node> known =
                nodes.values().stream()
                        .filter(node -> arrival.identity().equals(node.identity()))
                        .findFirst();
        Optional<Node> neighbour =
                now().presentNodes().stream()
                        .filter(node -> holdsAddressOf(node, arrival))
                        .findFirst();
        if (known.isPresent()) {
            requireWelcome(known.get(), arrival, neighbour);
            put(known.get().id(), arrival, known.get().state());
        } else if (neighbour.isPresent()
                && neighbour.get().identity() == null
                && arrival.role() == Role.COORDINATOR) {
            put(neighbour.get().id(), arrival, State.ACTIVE);
        } else {
            // An empty folder at a node's address takes that node's place.
            put(nodes.lastKey() + 1, arrival, State.ACTIVE);
            neighbour.ifPresentOrElse(this::remove, () -> assignReplicas(groups.size(), false));
        }
    }

    private static boolean holdsAddressOf(Node node, TopologyChange.Register arrival) {
        return node.address().equals(arrival.address())
                && !node.embedded()
                && !arrival.identity().equals(node.identity());
    }

    private void found(List<Address> founders) {
        if (founders.isEmpty()) {
            throw SqlError.of(SqlState.CANNOT_CONNECT_NOW, "no coordinator has joined yet");
        }
        for (Address address : founders) {
            int id = nodes.size() + 1;
            nodes.put(
                    id,
                    new Node(id, null, Role.COORDINATOR, address, false, State.ACTIVE, 0, false));
        }
        catalog = ReplicaGroup.foundedBy(Topology.CATALOG_GROUP, List.copyOf(nodes.keySet()));
    }

    private void requireWelcome(
            Node node, TopologyChange.Register arrival, Optional<Node> neighbour) {
        if (node.state() == State.REMOVED) {
            throw refusal(
                    "node %d has been removed from the cluster; give it an empty data folder to join anew",
                    node.id());
        }
        if (neighbour.isPresent()) {
            throw refusal(
                    "%s is the address of node %d, and this is the data of node %d",
                    arrival.address(), neighbour.get().id(), node.id());
        }
        if (!node.address().equals(arrival.address())
                && before.groupsOn(node.id()).stream()
                        .anyMatch(group -> group.holders().size() > 1)) {
            throw refusal(
                    "node %d replicates with others, who know it as %s; start it there, or replace it",
                    node.id(), node.address());
        }
    }

    private void put(int id, TopologyChange.Register arrival, State state) {
        nodes.put(
                id,
                new Node(
                        id,
                        arrival.identity(),
                        arrival.role(),
                        arrival.address(),
                        arrival.embedded(),
                        state,
                        arrival.takesLease() ? before.version() + 1 : 0,
                        arrival.unguarded()));
    }

    private void revoke(Node node, long lease) {
        if (node.lease() == lease) {
            nodes.put(node.id(), node.withoutLease());
        }
    }

    private void form(int datanodes, int wanted) {
        int joined = before.activeDatanodes().size();
        if (groups.isEmpty() && joined >= Math.max(datanodes, wanted)) {
            replicas = wanted;
            assignReplicas(joined, true);
        }
    }

    private void setReplicas(int wanted) {
        if (wanted != 1 && wanted != 3) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "the number of replicas must be 1 or 3");
        }
        if (wanted != replicas) {
            requireSeparateProcesses();
            replicas = wanted;
            requireEnoughDatanodes();
            assignReplicas(groups.size(), true);
        }
    }

    private void drain(int id) {
        Node node = known(id);
        if (node.role() != Role.DATANODE || node.state() == State.REMOVED) {
            throw refusal("node %d is not a datanode of the cluster", id);
        }
        requireSeparateProcesses();
        nodes.put(id, node.in(State.DRAINED));
        requireEnoughDatanodes();
        assignReplicas(groups.size(), false);
    }

    private void remove(Node node) {
        for (ReplicaGroup group : before.groupsOn(node.id())) {
            if ((group.id() != Topology.CATALOG_GROUP && replicas == 1)
                    || group.holders().stream()
                            .allMatch(
                                    id -> id == node.id() || known(id).state() == State.REMOVED)) {
                throw refusal(
                                "node %d at %s holds the only copy of %s",
                                node.id(), node.address(), Topology.nameOf(group.id()))
                        .hint("Drain the node first. If its data is lost, restore a backup.");
            }
        }
        if (node.embedded()) {
            requireSeparateProcesses();
        }
        nodes.put(node.id(), node.in(State.REMOVED));
        assignReplicas(groups.size(), false);
    }

    private void arrive(int id, long epoch) {
        UnaryOperator<ReplicaGroup> settle =
                group ->
                        group.id() == id && group.epoch() == epoch && !group.settled()
                                ? group.arrived()
                                : group;
        catalog = settle.apply(catalog);
        groups = groups.stream().map(settle).toList();
    }

    /// @param even whether to move replicas that could stay
    private void assignReplicas(int groupCount, boolean even) {
        catalog = catalog.movedTo(now().nodes(Role.COORDINATOR).stream().map(Node::id).toList());
        List<Integer> datanodes = now().activeDatanodes().stream().map(Node::id).toList();
        if (replicas == 0 || datanodes.isEmpty()) {
            return;
        }
        List<List<Integer>> assigned =
                new ReplicaAssigner(
                                datanodes,
                                replicas,
                                groups.stream().map(ReplicaGroup::nodes).toList(),
                                groupCount)
                        .arrange(even);
        List<ReplicaGroup> old = groups;
        groups =
                IntStream.range(0, groupCount)
                        .mapToObj(i -> placedGroup(i, assigned, old))
                        .toList();
    }

    private static ReplicaGroup placedGroup(
            int i, List<List<Integer>> assigned, List<ReplicaGroup> old) {
        return i < old.size()
                ? old.get(i).movedTo(assigned.get(i))
                : ReplicaGroup.foundedBy(i + 1, List.copyOf(assigned.get(i)));
    }

    private void requireEnoughDatanodes() {
        int active = now().activeDatanodes().size();
        if (active < replicas) {
            throw refusal("that would leave %d datanodes for %d replicas", active, replicas)
                    .hint("Start another datanode first.");
        }
    }

    private void requireSeparateProcesses() {
        if (now().presentNodes().stream().anyMatch(Node::embedded)) {
            throw SqlError.unsupported("moving replicas between the nodes of one process")
                    .hint(
                            "Run each node's folder with \"coppice coordinator\" or \"coppice datanode\".");
        }
    }

    private Node known(int id) {
        Node node = nodes.get(id);
        if (node == null) {
            throw SqlError.of(SqlState.UNDEFINED_OBJECT, "node %d does not exist", id);
        }
        return node;
    }

    private static SqlError refusal(String format, Object... arguments) {
        return SqlError.of(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, format, arguments);
    }
}

package io.coppice.coordinator.manage;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.cluster.replica.ReplicaMessages;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.txn.ShardTransfer;
import io.coppice.coordinator.txn.Transactions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Carries out an operator's changes to the cluster.
///
/// Each step commits by itself and is worked out from the cluster as it is, so a command that was
/// cut off is finished by running it again.
public final class ClusterAdmin implements AutoCloseable {
    private static final int ATTEMPTS = 4;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Cluster cluster;
    private final ClusterClient client;
    private final Transactions transactions;
    private final ShardMoves moves;
    private final Cancellation closing = new Cancellation();
    private final PeriodicTask newcomers;

    public ClusterAdmin(Cluster cluster, Transactions transactions) {
        this.cluster = cluster;
        this.transactions = transactions;
        client = cluster.client();
        moves = new ShardMoves(cluster);
        newcomers = PeriodicTask.every(Duration.ofMillis(500), "newcomers", this::employNewcomers);
    }

    public ShardMoves moves() {
        return moves;
    }

    /// While there are no tables nothing needs moving, so a new datanode need not wait for an order.
    private void employNewcomers() {
        Topology topology = cluster.topology();
        if (!topology.groups().isEmpty()
                && topology.activeDatanodes().size() > topology.groups().size()
                && client.lastKnownLeader(Topology.CATALOG_GROUP)
                        .equals(Optional.of(cluster.address()))
                && cluster.catalog().all(Table.class).isEmpty()) {
            client.change(new TopologyChange.Spread());
            employNewGroups(closing);
        }
    }

    /// Gives each datanode a group to lead and an even share of replicas, then of shards.
    public void rebalance(Cancellation cancellation) {
        cluster.topology().activeDatanodes().forEach(this::requireRunning);
        settle(new TopologyChange.Spread(), cancellation);
        employNewGroups(cancellation);
        while (true) {
            Catalog catalog = cluster.catalog();
            Optional<ShardBalancer.Step> step =
                    new ShardBalancer(client.freshTopology(), catalog).next();
            if (step.isEmpty()) {
                return;
            }
            moveShard(step.get().shard(), step.get().target(), cancellation);
        }
    }

    /// A coordinator that is cut off trusts its catalog until its lease would have ended, so that is waited for too.
    public void remove(int node, Cancellation cancellation) {
        boolean leased = client.freshTopology().leaseOf(node) != 0;
        client.change(new TopologyChange.Remove(node));
        long leaseEnd = client.scheduler().after(leased ? CoordinatorLease.LENGTH : Duration.ZERO);
        awaitGroups(client.freshTopology(), cancellation);
        while (!client.scheduler().hasPassed(leaseEnd)) {
            cancellation.check();
            client.scheduler().sleep(POLL);
        }
    }

    /// Changes the topology, and waits until the groups have followed it.
    public void settle(TopologyChange change, Cancellation cancellation) {
        awaitGroups(client.change(change), cancellation);
    }

    private void awaitGroups(Topology changed, Cancellation cancellation) {
        for (Topology topology = changed;
                !topology.allGroups().stream().allMatch(Topology.ReplicaGroup::settled);
                topology = client.freshTopology()) {
            for (Topology.ReplicaGroup group : topology.allGroups()) {
                if (!group.settled()) {
                    client.requireLeader(group.id());
                    group.nodes().stream().map(topology::node).forEach(this::requireRunning);
                }
            }
            cancellation.check();
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private void requireRunning(Topology.Node node) {
        ReplicaMessages.ReplicaList answer =
                cluster.askEach(List.of(node), new ReplicaMessages.ListReplicas()).get(node.id());
        if (answer == null || !answer.hasRoom()) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "node %d at %s %s",
                            node.id(),
                            node.address(),
                            answer == null ? "does not answer" : "has a full disk")
                    .hint(
                            "Mend it or remove it. Replicas that have begun to move go on by themselves.");
        }
    }

    /// Moves a shard, and those that are colocated with it, to another replica group.
    public void moveShard(long shard, int target, Cancellation cancellation) {
        relocate(cancellation, (relocation, move) -> moveShard(relocation, move, shard, target));
    }

    private void moveShard(ShardTransfer relocation, ShardMoves.Move move, long shard, int target) {
        Catalog catalog = relocation.catalog();
        Table named =
                catalog.all(Table.class).stream()
                        .filter(table -> table.shardIds().contains(shard))
                        .findFirst()
                        .orElseThrow(() -> noSuchShard(shard));
        if (!(named.distribution() instanceof Distribution.Hashed hashed)) {
            throw SqlError.of(
                    SqlState.WRONG_OBJECT_TYPE,
                    "shard %d is that of table \"%s\", which is not distributed by a column",
                    shard,
                    named.name());
        }
        if (!catalog.servingGroups().contains(target)) {
            throw SqlError.of(
                            SqlState.UNDEFINED_OBJECT,
                            "replica group %d does not exist, or does not serve yet",
                            target)
                    .hint("rebalance_table_shards() makes a group for each new datanode.");
        }
        relocation.lockColocation(hashed.colocation());
        int index = named.shardIds().indexOf(shard);
        int source = hashed.groups().get(index);
        if (source != target) {
            List<Integer> places = new ArrayList<>(hashed.groups());
            places.set(index, target);
            List<Table> tables =
                    catalog.all(Table.class).stream()
                            .filter(table -> isColocated(table, hashed))
                            .toList();
            List<ShardTransfer.Leg> legs =
                    tables.stream().map(table -> legOf(table, target, index, source)).toList();
            move.describe(shard, source, target, rowsOf(legs));
            relocation.transfer(legs, tables.stream().map(table -> placed(table, places)).toList());
        }
    }

    private static boolean isColocated(Table table, Distribution.Hashed hashed) {
        return table.distribution() instanceof Distribution.Hashed other
                && other.colocation() == hashed.colocation();
    }

    private static ShardTransfer.Leg legOf(Table table, int target, int index, int source) {
        return new ShardTransfer.Leg(table.oid(), table.shardIds().get(index), source, target);
    }

    private static SqlError noSuchShard(long shard) {
        return SqlError.of(SqlState.UNDEFINED_OBJECT, "shard %d does not exist", shard);
    }

    /// Gives the groups that do not serve yet all definitions, and a copy of each reference table.
    private void employNewGroups(Cancellation cancellation) {
        for (int group : client.freshTopology().groupIds()) {
            if (!cluster.catalog().servingGroups().contains(group)) {
                client.requireLeader(group);
                relocate(cancellation, (relocation, move) -> employ(group, relocation, move));
            }
        }
    }

    private void employ(int group, ShardTransfer relocation, ShardMoves.Move move) {
        relocation.lockAllTables();
        Catalog catalog = relocation.catalog();
        if (catalog.servingGroups().contains(group)) {
            return;
        }
        List<Integer> serving =
                Stream.concat(catalog.servingGroups().stream(), Stream.of(group)).toList();
        List<Table> tables =
                catalog.all(Table.class).stream()
                        .filter(table -> table.distribution() instanceof Distribution.Reference)
                        .toList();
        List<ShardTransfer.Leg> legs =
                tables.stream().map(table -> copyFromHome(table, group)).toList();
        move.describe(null, Topology.HOME_GROUP, group, rowsOf(legs));
        relocation.introduceTables(List.of(group));
        relocation.transfer(
                legs,
                Stream.<Entry>concat(
                                Stream.of(new ServingGroups(serving, catalog.version())),
                                tables.stream().map(table -> placed(table, serving)))
                        .toList());
    }

    private static ShardTransfer.Leg copyFromHome(Table table, int group) {
        return new ShardTransfer.Leg(
                table.oid(), table.shardIds().getFirst(), Topology.HOME_GROUP, group);
    }

    private static Table placed(Table table, List<Integer> groups) {
        return table.edited(
                draft -> draft.distribution = table.distribution().in(List.copyOf(groups)));
    }

    private long rowsOf(List<ShardTransfer.Leg> legs) {
        if (legs.isEmpty()) {
            return 0;
        }
        int source = legs.getFirst().source();
        Set<Long> shards = legs.stream().map(ShardTransfer.Leg::shard).collect(Collectors.toSet());
        return client
                .callAgainIfLost(
                        source,
                        new ShardMessages.ListShards(
                                source, legs.stream().map(ShardTransfer.Leg::table).toList()))
                .shards()
                .stream()
                .filter(report -> shards.contains(report.shard()))
                .mapToLong(ShardMessages.ShardReport::rows)
                .sum();
    }

    /// A change of leader rolls a move back, so it starts again. One that did commit finds nothing to do.
    private void relocate(
            Cancellation cancellation, BiConsumer<ShardTransfer, ShardMoves.Move> body) {
        for (int attempt = 1; ; attempt++) {
            try {
                moves.track(
                        move ->
                                ShardTransfer.run(
                                        transactions,
                                        cancellation,
                                        move,
                                        relocation -> body.accept(relocation, move)));
                return;
            } catch (SqlError e) {
                if (attempt == ATTEMPTS
                        || !(e.state().code().startsWith("40")
                                || e.state() == SqlState.TRANSACTION_RESOLUTION_UNKNOWN)) {
                    throw e;
                }
            }
            LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
        }
    }

    /// Has every datanode read all its segments, and returns a message for each damaged one.
    public List<String> verifySegments() {
        return cluster.topology().nodes(Topology.Role.DATANODE).stream()
                .flatMap(
                        node ->
                                client
                                        .callNode(node.id(), new ReplicaMessages.VerifyReplicas())
                                        .messages()
                                        .stream()
                                        .map(message -> "node " + node.id() + ": " + message))
                .toList();
    }

    @Override
    public void close() {
        closing.cancel(SqlError.of(SqlState.ADMIN_SHUTDOWN, "this node is shutting down"));
        newcomers.stop();
    }
}

package io.coppice.regress.faults;

import io.coppice.catalog.model.Topology;
import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.regress.cluster.NodeProcess;
import io.coppice.regress.cluster.ProcessCluster;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/// Strikes a cluster with one fault at a time, and mends it.
///
/// The seed decides each fault's kind, its length and whose leader it strikes. Who leads, and what is
/// under way at that moment, is left to timing.
final class Nemesis {
    private enum Kind {
        KILL,
        PAUSE,
        /// Other nodes of its role cannot reach it, and all who send it work still can.
        CUT_FROM_PEERS,
        /// No node can reach it. Clients still can.
        CUT_FROM_ALL,
        /// It is killed, and loses what it has not synced.
        POWER_CUT,
        /// A power cut to every node at once.
        BLACKOUT;

        boolean endsProcess() {
            return this == KILL || this == POWER_CUT || this == BLACKOUT;
        }
    }

    private static final List<Kind> OF_CLUSTER =
            List.of(Kind.KILL, Kind.PAUSE, Kind.CUT_FROM_PEERS, Kind.CUT_FROM_ALL, Kind.POWER_CUT);
    private static final List<Kind> OF_SERVER =
            List.of(Kind.KILL, Kind.PAUSE, Kind.POWER_CUT, Kind.POWER_CUT);
    private static final int FAULTS_PER_BLACKOUT = 15;

    /// One pause or cut in so many outlasts a coordinator's lease.
    private static final int FAULTS_PER_LONG_ONE = 5;

    private final ProcessCluster cluster;
    private final Random random;
    private final Map<String, Integer> moveOutcomes = new ConcurrentHashMap<>();
    private CompletableFuture<Void> move = CompletableFuture.completedFuture(null);

    Nemesis(ProcessCluster cluster, long seed) {
        this.cluster = cluster;
        random = new Random(seed);
    }

    /// Returns what it did, once every node runs and can reach every other again.
    String strike() throws IOException, InterruptedException {
        Kind kind = chooseKind();
        Duration length = Duration.ofMillis(random.nextInt(500, 7000));
        if (random.nextInt(FAULTS_PER_LONG_ONE) == 0 && !kind.endsProcess()) {
            length = CoordinatorLease.LENGTH.plusMillis(random.nextInt(4000));
        }
        List<NodeProcess> victims = chooseVictims(kind);
        long moveSeed = random.nextLong();
        if (random.nextInt(3) == 0 && move.isDone()) {
            move =
                    CompletableFuture.runAsync(
                            () -> {
                                String outcome = moveShard(new Random(moveSeed));
                                moveOutcomes.merge(outcome, 1, Integer::sum);
                            },
                            Thread::startVirtualThread);
        }
        Thread.sleep(random.nextInt(1000));
        boolean moving = !move.isDone();
        for (NodeProcess victim : victims) {
            begin(kind, victim);
        }
        Thread.sleep(kind.endsProcess() ? length.dividedBy(4) : length);
        for (NodeProcess victim : victims) {
            end(kind, victim);
        }
        for (NodeProcess victim : kind.endsProcess() ? victims : List.<NodeProcess>of()) {
            victim.awaitReady();
        }
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                + " "
                + victims
                + (moving ? " during a shard move" : "");
    }

    private boolean isOneServer() {
        return cluster.nodes().size() == 1;
    }

    private Kind chooseKind() {
        if (!isOneServer() && random.nextInt(FAULTS_PER_BLACKOUT) == 0) {
            return Kind.BLACKOUT;
        }
        List<Kind> kinds = isOneServer() ? OF_SERVER : OF_CLUSTER;
        return kinds.get(random.nextInt(kinds.size()));
    }

    private List<NodeProcess> chooseVictims(Kind kind) {
        if (kind == Kind.BLACKOUT || isOneServer()) {
            return cluster.nodes();
        }
        List<NodeProcess> victims = new ArrayList<>();
        int target = random.nextInt(5);
        if (target <= 1) {
            victims.add(choose(Topology.Role.COORDINATOR));
        }
        if (target >= 1) {
            victims.add(choose(Topology.Role.DATANODE));
        }
        return victims;
    }

    /// Waits for the last move, and counts all by their SQLSTATE.
    Map<String, Integer> moveOutcomes() {
        move.join();
        return new TreeMap<>(moveOutcomes);
    }

    /// Mostly a leader, since a follower's troubles disturb little.
    private NodeProcess choose(Topology.Role role) {
        List<NodeProcess> candidates = cluster.nodes(role);
        int number = random.nextInt(candidates.size());
        boolean leader = random.nextInt(4) > 0;
        int group = role == Topology.Role.COORDINATOR ? Topology.CATALOG_GROUP : number + 1;
        try {
            Optional<NodeProcess> preferred = leader ? cluster.leaderOf(group) : Optional.empty();
            return preferred.orElse(candidates.get(number));
        } catch (SQLException _) {
            return candidates.get(number);
        }
    }

    private void begin(Kind kind, NodeProcess victim) throws IOException {
        switch (kind) {
            case KILL -> victim.kill();
            case POWER_CUT, BLACKOUT -> victim.orderPowerCut(random.nextLong());
            case PAUSE -> victim.pause();
            case CUT_FROM_PEERS -> cluster.cut(victim, cluster.nodes(victim.role()));
            case CUT_FROM_ALL -> cluster.cut(victim, cluster.nodes());
        }
    }

    private void end(Kind kind, NodeProcess victim) throws IOException {
        switch (kind) {
            case KILL -> victim.launch();
            case POWER_CUT, BLACKOUT -> {
                victim.awaitPowerCut();
                victim.launch();
            }
            case PAUSE -> victim.resume();
            case CUT_FROM_PEERS, CUT_FROM_ALL -> cluster.heal();
        }
    }

    /// The fault may cut it off, so either outcome is right.
    private String moveShard(Random choices) {
        try (FaultClient operator = new FaultClient(cluster.url(), _ -> {})) {
            List<List<String>> shards =
                    operator.query(
                            "SELECT shard_id, replica_group FROM coppice.shards WHERE table_name = 'list' ORDER BY 1");
            List<String> shard = shards.get(choices.nextInt(shards.size()));
            int groups =
                    isOneServer()
                            ? EmbeddedCluster.DEFAULT_DATANODES
                            : cluster.nodes(Topology.Role.DATANODE).size();
            int target =
                    (Integer.parseInt(shard.getLast()) + choices.nextInt(groups - 1)) % groups + 1;
            operator.execute(
                    "SELECT coppice.move_shard(%s, %d)".formatted(shard.getFirst(), target));
            return "done";
        } catch (SQLException e) {
            return String.valueOf(e.getSQLState());
        }
    }
}

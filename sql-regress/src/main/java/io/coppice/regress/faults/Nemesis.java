package io.coppice.regress.faults;

import io.coppice.catalog.model.Topology;
import io.coppice.regress.cluster.NodeProcess;
import io.coppice.regress.cluster.ProcessCluster;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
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
        CUT_FROM_ALL
    }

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
        Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
        Duration length = Duration.ofMillis(random.nextInt(500, 7000));
        Set<NodeProcess> victims = new LinkedHashSet<>();
        int target = random.nextInt(5);
        if (target <= 1) {
            victims.add(choose(Topology.Role.COORDINATOR));
        }
        if (target >= 1) {
            victims.add(choose(Topology.Role.DATANODE));
        }
        long moveSeed = random.nextLong();
        if (random.nextInt(3) == 0 && move.isDone()) {
            move =
                    CompletableFuture.runAsync(
                            () ->
                                    moveOutcomes.merge(
                                            moveShard(new Random(moveSeed)), 1, Integer::sum),
                            Thread::startVirtualThread);
        }
        Thread.sleep(random.nextInt(1000));
        boolean moving = !move.isDone();
        for (NodeProcess victim : victims) {
            begin(kind, victim);
        }
        Thread.sleep(kind == Kind.KILL ? length.dividedBy(4) : length);
        for (NodeProcess victim : victims) {
            end(kind, victim);
        }
        for (NodeProcess victim : kind == Kind.KILL ? victims : Set.<NodeProcess>of()) {
            victim.awaitReady();
        }
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                + " "
                + victims
                + (moving ? " during a shard move" : "");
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
        try {
            return (leader
                            ? cluster.leaderOf(
                                    role == Topology.Role.COORDINATOR
                                            ? Topology.CATALOG_GROUP
                                            : number + 1)
                            : Optional.<NodeProcess>empty())
                    .orElse(candidates.get(number));
        } catch (SQLException _) {
            return candidates.get(number);
        }
    }

    private void begin(Kind kind, NodeProcess victim) throws IOException {
        switch (kind) {
            case KILL -> victim.kill();
            case PAUSE -> victim.pause();
            case CUT_FROM_PEERS -> cluster.cut(victim, cluster.nodes(victim.role()));
            case CUT_FROM_ALL -> cluster.cut(victim, cluster.nodes());
        }
    }

    private void end(Kind kind, NodeProcess victim) throws IOException {
        switch (kind) {
            case KILL -> victim.launch();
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
            int groups = cluster.nodes(Topology.Role.DATANODE).size();
            operator.execute(
                    "SELECT coppice.move_shard(%s, %d)"
                            .formatted(
                                    shard.getFirst(),
                                    (Integer.parseInt(shard.getLast())
                                                            + choices.nextInt(groups - 1))
                                                    % groups
                                            + 1));
            return "done";
        } catch (SQLException e) {
            return String.valueOf(e.getSQLState());
        }
    }
}

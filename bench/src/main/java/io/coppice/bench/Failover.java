package io.coppice.bench;

import io.coppice.catalog.model.Topology;
import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.regress.cluster.NodeProcess;
import io.coppice.regress.cluster.ProcessCluster;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows how long writes stop when a leader dies.
@Command(
        name = "failover",
        description =
                "Kills leaders in a cluster of six processes, and reports how long writes stopped.")
final class Failover implements Callable<Integer> {
    private static final double TARGET_SECONDS = 5;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "How often each kind of leader is killed.")
    int rounds = 5;

    @Option(names = "--warmups", paramLabel = "N", description = "Commits before each measurement.")
    int warmups = 200;

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        double worst = 0;
        try (ScratchFolder folder = ScratchFolder.create();
                ProcessCluster cluster =
                        new ProcessCluster(
                                folder.path(), 3, false, _ -> ProcessCluster.FRUGAL_JVM)) {
            try (BenchDatabase coppice =
                    BenchDatabase.connect(BenchDatabase.Kind.COPPICE, cluster.url())) {
                coppice.execute(
                        """
    CREATE TABLE counters AS SELECT id, 0 AS n FROM generate_series(1, 30) id;
    SELECT create_distributed_table('counters', 'id')""");
            }
            // Each write needs the catalog and every replica group.
            try (WriteProbe probe =
                    new WriteProbe(cluster.url(), "UPDATE counters SET n = n + 1")) {
                for (int round = 0; round < 2 * rounds; round++) {
                    worst = Math.max(worst, killLeader(cluster, round % 2, probe));
                }
            }
        }
        Benchmark.print(
                "The longest stop was %.2f s; the target is %.0f s.%n", worst, TARGET_SECONDS);
        return 0;
    }

    private double killLeader(ProcessCluster cluster, int group, WriteProbe probe)
            throws IOException, SQLException, InterruptedException {
        probe.longestGapAfter(warmups);
        NodeProcess leader = cluster.leaderOf(group).orElseThrow(() -> electionUnderWay());
        leader.kill();
        double seconds = probe.longestGapAfter(3);
        Benchmark.print(
                "Writes resumed %.2f s after the death of the leader of %s.%n",
                seconds, Topology.nameOf(group));
        leader.launch();
        leader.awaitReady();
        return seconds;
    }

    private static IOException electionUnderWay() {
        return new IOException("an election is under way; the machine is too busy");
    }
}

package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.regress.cluster.ProcessCluster;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows how long a move keeps the writers of its shard waiting.
@Command(
        name = "move",
        description = "Moves a shard that is being written to, in a cluster of six processes.")
final class ShardMove implements Callable<Integer> {
    private static final int GROUPS = 3;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Rows in the table, which has six shards.")
    long rows = 6_000_000;

    @Option(names = "--moves", paramLabel = "N", description = "How often the shard moves.")
    int moves = 5;

    @Option(names = "--warmups", paramLabel = "N", description = "Commits before each measurement.")
    int warmups = 500;

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        double worst = 0;
        try (ScratchFolder folder = ScratchFolder.create();
                ProcessCluster cluster =
                        new ProcessCluster(
                                folder.path(),
                                GROUPS,
                                false,
                                _ -> List.of("-Xmx1g", "-XX:+UseParallelGC"));
                BenchDatabase coppice =
                        BenchDatabase.connect(BenchDatabase.Kind.COPPICE, cluster.url())) {
            Accounts.create(coppice, rows, "PRIMARY KEY");
            String shard =
                    coppice.query("SELECT get_shard_id_for_distribution_column('accounts', 1)")
                            .text();
            try (WriteProbe probe =
                    new WriteProbe(
                            cluster.url(),
                            "UPDATE accounts SET balance = balance + 1 WHERE id = 1")) {
                for (int move = 0; move < moves; move++) {
                    probe.longestGapAfter(warmups);
                    int group = groupOf(coppice, shard);
                    long start = System.nanoTime();
                    coppice.execute(
                            "SELECT coppice.move_shard("
                                    + shard
                                    + ", "
                                    + (group % GROUPS + 1)
                                    + ")");
                    double seconds = (System.nanoTime() - start) / 1e9;
                    double gap = probe.longestGapAfter(3);
                    Benchmark.print(
                            "Moved %s rows in %.1f s. Its writer went %.3f s without a commit, at most.%n",
                            rowCountOf(coppice, shard), seconds, gap);
                    worst = Math.max(worst, gap);
                }
            }
        }
        Benchmark.print("The longest wait was %.3f s; the target is 1 s.%n", worst);
        return 0;
    }

    private static int groupOf(BenchDatabase coppice, String shard) throws SQLException {
        return Integer.parseInt(
                coppice.query("SELECT replica_group FROM coppice.shards WHERE shard_id = " + shard)
                        .text());
    }

    private static String rowCountOf(BenchDatabase coppice, String shard) throws SQLException {
        return coppice.query("SELECT row_count FROM coppice.shards WHERE shard_id = " + shard)
                .text();
    }
}

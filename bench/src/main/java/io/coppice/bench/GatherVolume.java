package io.coppice.bench;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows that the work of a query stays on the datanodes as the data grows.
@Command(
        name = "gather",
        description =
                "Counts the bytes that each TPC-H query sends to the coordinator, at two scales.")
final class GatherVolume implements Callable<Integer> {
    private static final Pattern RECEIVED =
            Pattern.compile("Tuple data received from nodes: (\\d+) (bytes|kB|MB|GB)");
    private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB");

    private record Traffic(long bytes, int answerRows) {}

    @Option(
            names = "--scale",
            paramLabel = "SF",
            description = "The smaller scale factor; the other is ten times it.")
    double scale = 0.1;

    @Override
    public Integer call() throws IOException, SQLException {
        List<Traffic> small = measure(scale);
        List<Traffic> large = measure(10 * scale);
        Benchmark.print(
                "%-8s%14s%14s%10s%20s%n",
                "query", "bytes", "at 10x", "growth", "rows in the answer");
        for (int i = 0; i < small.size(); i++) {
            Traffic before = small.get(i);
            Traffic after = large.get(i);
            Benchmark.print(
                    "%-8d%14d%14d%10.1f%20s%n",
                    i + 1,
                    before.bytes(),
                    after.bytes(),
                    (double) after.bytes() / Math.max(1, before.bytes()),
                    before.answerRows() + " and " + after.answerRows());
        }
        return 0;
    }

    private static List<Traffic> measure(double scale) throws IOException, SQLException {
        try (ScratchFolder folder = ScratchFolder.create();
                EmbeddedCluster cluster = EmbeddedCluster.start(folder.path().resolve("coppice"));
                BenchDatabase coppice =
                        BenchDatabase.connect(BenchDatabase.Kind.COPPICE, cluster.url())) {
            Tpch tpch = new Tpch(scale, folder.path());
            tpch.prepare(folder.path());
            tpch.load(coppice, folder.path());
            coppice.settle();
            List<Traffic> traffic = new ArrayList<>();
            for (Benchmark.Query query : tpch.queries()) {
                String sql = query.sql().apply(0);
                long received =
                        RECEIVED.matcher(coppice.query("EXPLAIN ANALYZE " + sql).text())
                                .results()
                                .mapToLong(GatherVolume::bytesOf)
                                .sum();
                traffic.add(new Traffic(received, coppice.query(sql).rows().size()));
            }
            return traffic;
        }
    }

    private static long bytesOf(MatchResult size) {
        return Long.parseLong(size.group(1)) << (10 * UNITS.indexOf(size.group(2)));
    }
}

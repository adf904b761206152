package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Measures how soon a restarted server or cluster nears its warm rate.
@Command(
        name = "warm-up",
        description =
                "Compares pgbench's rate just after a restart with its warm rate. Needs pgbench.")
final class WarmUp implements Callable<Integer> {
    private static final int EARLY_UNTIL_SECONDS = 10;
    private static final int EARLY_SECONDS = 2;
    private static final int WARM_AFTER_SECONDS = 45;
    private static final int WARM_SECONDS = 10;

    @Option(
            names = "--datanodes",
            split = ",",
            paramLabel = "N",
            description = "The sizes of the clusters, where 0 is \"coppice start\".")
    List<Integer> sizes = List.of(0, 3);

    @Option(
            names = "--scripts",
            split = ",",
            paramLabel = "LETTER",
            description = "pgbench's, of S and N.")
    List<String> scripts = List.of("S", "N");

    @Override
    public Integer call() throws IOException, SQLException {
        Benchmark.print(
                "| Datanodes | pgbench | In the ninth and tenth second | Warm | Ratio |%n|---|---|---|---|---|%n");
        for (int datanodes : sizes) {
            for (String script : scripts) {
                try (ScratchFolder scratch = ScratchFolder.create()) {
                    if (datanodes == 0) {
                        measureServer(scratch.path(), "-" + script);
                    } else {
                        measureCluster(scratch.path(), datanodes, "-" + script);
                    }
                }
            }
        }
        return 0;
    }

    private static void measureServer(Path data, String script) throws IOException, SQLException {
        try (Server server = new Server(data, List.of())) {
            driver(server.url(), script).load();
        }
        try (Server server = new Server(data, List.of())) {
            measure("`start`", server.url(), script);
        }
    }

    private static void measureCluster(Path data, int datanodes, String script)
            throws IOException, SQLException {
        try (NodeServers cluster = new NodeServers(data, datanodes)) {
            driver(cluster.url(), script).load();
            cluster.restart();
            measure(Integer.toString(datanodes), cluster.url(), script);
        }
    }

    private static LoadDriver driver(String url, String script) {
        return new PgbenchDriver(new Pgbench(BenchDatabase.Kind.COPPICE, url), script);
    }

    private static void measure(String setting, String url, String script)
            throws IOException, SQLException {
        LoadDriver driver = driver(url, script);
        driver.rate(EARLY_UNTIL_SECONDS - EARLY_SECONDS);
        double early = driver.rate(EARLY_SECONDS);
        driver.rate(WARM_AFTER_SECONDS - EARLY_UNTIL_SECONDS);
        double warm = driver.rate(WARM_SECONDS);
        driver.checkBooks();
        Benchmark.print(
                "| %s | `%s` | %.0f | %.0f | %.2f× |%n",
                setting, script, early, warm, early / warm);
    }
}

package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import io.coppice.engine.collect.Lists;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Measures what applications send, on one server and on clusters.
@Command(
        name = "small",
        description =
                "Runs small transactions beside PostgreSQL, on one server and on clusters of processes. Needs pgbench.")
final class SmallStatements implements Callable<Integer> {

    private record Work(
            String name, String title, BiFunction<BenchDatabase.Kind, String, LoadDriver> driver) {
        static Work ofPgbench(String name, String script) {
            return new Work(
                    name,
                    "pgbench `" + script + "`",
                    (kind, url) -> new PgbenchDriver(new Pgbench(kind, url), script));
        }

        static Work of(String name, String title, ClientWorkload workload) {
            return new Work(name, title, (kind, url) -> new JdbcDriver(workload, kind, url));
        }
    }

    private static final String SERIALIZABLE = "serializable";

    private static final List<Work> OF_CLUSTER =
            List.of(Work.ofPgbench("select", "-S"), Work.ofPgbench("update", "-N"));

    private static final List<Work> OF_APPLICATIONS =
            List.of(
                    Work.of("orders", "order entry", new OrderEntry(false)),
                    Work.of(
                            SERIALIZABLE,
                            "order entry under `SERIALIZABLE`, beside our own `READ COMMITTED`",
                            new OrderEntry(true)),
                    Work.of("mix", "reads, ranges and writes by key", new KeyMix()),
                    Work.of("pages", "one client's unprepared page queries", new PageQueries()),
                    Work.of("queue", "a `SKIP LOCKED` job queue", new JobQueue()),
                    Work.of(
                            "trigger",
                            "a one-row update with an `updated_at` trigger",
                            new StampedUpdates()));

    @Option(
            names = "--postgres",
            required = true,
            paramLabel = "URL",
            description =
                    "The jdbc:postgresql:// URL of a PostgreSQL. Its tables of the same names are replaced.")
    String postgres = "";

    @Option(names = "--work", split = ",", paramLabel = "NAME", description = "Runs only these.")
    List<String> chosen =
            List.of("select", "update", "orders", SERIALIZABLE, "mix", "pages", "queue", "trigger");

    @Option(
            names = "--datanodes",
            split = ",",
            paramLabel = "N",
            description = "The sizes of the clusters, where 0 is \"coppice start\".")
    List<Integer> sizes = List.of(0, 3, 6);

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "Before each of Coppice's rates. PostgreSQL gets a ninth of it.")
    int warmUp = 45;

    @Option(names = "--seconds", paramLabel = "N", description = "How long each rate is timed.")
    int seconds = 15;

    private final List<String> table = new ArrayList<>();

    @Override
    public Integer call() throws IOException, SQLException {
        List<String> names = Lists.map(Lists.concat(OF_CLUSTER, OF_APPLICATIONS), Work::name);
        if (!names.containsAll(chosen)) {
            throw new IOException("--work must be among " + String.join(",", names));
        }
        for (int datanodes : sizes) {
            try (ScratchFolder scratch = ScratchFolder.create()) {
                if (datanodes == 0) {
                    measureServer(scratch);
                } else {
                    measureCluster(scratch, datanodes);
                }
            }
        }
        Benchmark.print(
                "%n| Coppice | Work | Rate | The peer's | Ratio | Packets | Bytes | Processor ms |%n|---|---|---|---|---|---|---|---|%n%s%n",
                String.join("\n", table));
        return 0;
    }

    private void measureServer(ScratchFolder scratch) throws IOException, SQLException {
        try (Server server = new Server(scratch.path(), List.of())) {
            measure("`start`", server.url(), Lists.concat(OF_CLUSTER, OF_APPLICATIONS));
        }
    }

    private void measureCluster(ScratchFolder scratch, int datanodes)
            throws IOException, SQLException {
        try (NodeServers cluster = new NodeServers(scratch.path(), datanodes)) {
            measure("3 coordinators, " + datanodes + " datanodes", cluster.url(), OF_CLUSTER);
        }
    }

    private void measure(String setting, String url, List<Work> works)
            throws IOException, SQLException {
        for (Work work : Lists.filter(works, one -> chosen.contains(one.name()))) {
            LoadDriver ours = work.driver().apply(BenchDatabase.Kind.COPPICE, url);
            ours.load();
            ours.rate(warmUp);
            MachineCost before = MachineCost.now();
            double rate = ours.rate(seconds);
            String cost = MachineCost.now().perTransaction(before, rate * seconds);
            ours.checkBooks();
            boolean againstOurselves = work.name().equals(SERIALIZABLE);
            LoadDriver theirs =
                    againstOurselves
                            ? new JdbcDriver(new OrderEntry(false), BenchDatabase.Kind.COPPICE, url)
                            : work.driver().apply(BenchDatabase.Kind.POSTGRES, postgres);
            theirs.load();
            theirs.rate(againstOurselves ? warmUp : Math.ceilDiv(warmUp, 9));
            double peerRate = theirs.rate(seconds);
            theirs.checkBooks();
            table.add(
                    String.format(
                            Locale.ROOT,
                            "| %s | %s | %.0f | %.0f | %.2f× | %s |",
                            setting,
                            work.title(),
                            rate,
                            peerRate,
                            rate / peerRate,
                            cost));
            Benchmark.print("%s%n", table.getLast());
        }
    }
}

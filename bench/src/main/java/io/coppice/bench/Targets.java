package io.coppice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Runs all that the manual's table of speed rests on, and prints that table.
@Command(
        name = "targets",
        description =
                "Measures every speed target, in about half an hour. Needs pgbench and taskset.")
final class Targets implements Callable<Integer> {
    /// The JVM compiles for about this long under a new kind of load.
    private static final int WARM_UP_SECONDS = 45;

    private static final int TIMED_SECONDS = 15;

    /// One restart can take twice as long as the next.
    private static final int RESTARTS = 5;

    @Option(
            names = "--data",
            required = true,
            paramLabel = "DIR",
            description = "Keeps the generated files and the larger databases here.")
    Path data = Path.of("");

    @Option(
            names = "--postgres",
            required = true,
            paramLabel = "URL",
            description =
                    "The jdbc:postgresql:// URL of a PostgreSQL. Its tables of the same names are replaced.")
    String postgres = "";

    @Option(
            names = "--chart",
            paramLabel = "FILE",
            description = "Draws each query's ratio, as SVG.")
    @Nullable Path chart;

    @Option(
            names = "--tpcds-texts",
            paramLabel = "DIR",
            description = "Adds TPC-DS, with the queries in this folder.")
    @Nullable Path tpcdsTexts;

    private final List<String> table = new ArrayList<>();
    private final List<QueryTimes> benchmarks = new ArrayList<>();

    @Override
    public Integer call() throws IOException, SQLException {
        Tpch small = new Tpch(1, data);
        small.forget();
        QueryTimes warm = tpch(small);
        atMost("TPC-H SF1, fourth run after loading", "DuckDB", warm.firstRatio(), 0.65);
        loading(small, 1.5, 1.25);
        QueryTimes cluster = small.onCluster();
        atMost(
                "TPC-H SF1 on six processes",
                "one server",
                cluster.meanMillis() / warm.meanMillis(),
                1.5);
        web();
        if (tpcdsTexts != null) {
            mean(new Tpcds(tpcdsTexts, data), 0.6);
        }
        QueryTimes large = tpch(new Tpch(10, data));
        atMost("TPC-H SF10 against SF1", "ourselves", large.meanMillis() / warm.meanMillis(), 11);
        restartAndOneCore(small);
        pruning();
        transactions(small);
        Benchmark.print(
                "| Work | Peer | Measured | Target | Met |%n|---|---|---|---|---|%n%s%n",
                String.join("\n", table));
        if (chart != null) {
            Files.writeString(chart, Chart.of(benchmarks));
        }
        boolean agreed = benchmarks.stream().allMatch(benchmark -> benchmark.failures().isEmpty());
        return agreed && cluster.failures().isEmpty() ? 0 : 1;
    }

    private QueryTimes tpch(Tpch tpch) throws IOException, SQLException {
        QueryTimes results = mean(tpch, 0.5);
        worst(results, "query", _ -> true, 2.5);
        return results;
    }

    private void web() throws IOException, SQLException {
        WebAnalytics web = new WebAnalytics(data);
        web.forget();
        QueryTimes results = mean(web, 0.6);
        Predicate<QueryTimes.Row> divides = row -> row.query().startsWith(WebAnalytics.DIVISION);
        worst(results, "query", divides.negate(), 1.5);
        worst(results, "decimal division", divides, 4);
        loading(web, 1.3, 1);
    }

    private QueryTimes mean(Benchmark benchmark, double target) throws IOException, SQLException {
        QueryTimes results = benchmark.againstPeers();
        benchmarks.add(results);
        atMost(
                results.title() + ", geometric mean",
                "DuckDB",
                results.geometricMean().ratio(),
                target);
        return results;
    }

    private void worst(
            QueryTimes results, String kind, Predicate<QueryTimes.Row> among, double target) {
        results.rows().stream()
                .filter(among)
                .max(Comparator.comparingDouble(QueryTimes.Row::ratio))
                .ifPresent(
                        row ->
                                atMost(
                                        format(
                                                "%s, worst %s (%s)",
                                                results.title(), kind, row.query()),
                                        "DuckDB",
                                        row.ratio(),
                                        target));
    }

    private void loading(Benchmark benchmark, double time, double space) throws IOException {
        double ratio =
                benchmark.loadSeconds(BenchDatabase.Kind.COPPICE)
                        / benchmark.loadSeconds(BenchDatabase.Kind.DUCKDB);
        atMost(benchmark.title() + ", time of COPY", "DuckDB", ratio, time);
        atMost(benchmark.title() + ", space", "DuckDB", benchmark.spaceRatio(), space);
    }

    /// The warm time is taken anew, since a shared machine's speed drifts within minutes.
    private void restartAndOneCore(Tpch tpch) throws IOException, SQLException {
        double[] startSeconds = new double[RESTARTS];
        double[] thirdOverWarm = new double[RESTARTS];
        double warmMillis = Double.NaN;
        for (int i = 0; i < RESTARTS; i++) {
            try (Server server = new Server(tpch.coppiceFolder(), List.of())) {
                startSeconds[i] = server.untilFirstAnswer().toMillis() / 1e3;
                double thirdMillis = tpch.alone(server, 2, 1).meanMillis();
                warmMillis = tpch.alone(server, tpch.warmups, tpch.runs).meanMillis();
                thirdOverWarm[i] = thirdMillis / warmMillis;
            }
        }
        Quantiles start = Quantiles.of(Arrays.stream(startSeconds));
        add(
                "`start` to first answer, with SF1 loaded",
                "",
                format("%.1f s (%.1f to %.1f)", start.median(), start.least(), start.most()),
                "under 3 s",
                start.median() < 3);
        Quantiles third = Quantiles.of(Arrays.stream(thirdOverWarm));
        add(
                "TPC-H SF1, third run after a restart",
                "our warm time",
                format("%.2f× (%.2f to %.2f)", third.median(), third.least(), third.most()),
                "at most 1.5×",
                third.median() <= 1.5);
        try (Server server =
                new Server(tpch.coppiceFolder(), List.of("taskset", "--cpu-list", "0"))) {
            atLeast(
                    "TPC-H SF1, speed on all cores",
                    "one core",
                    tpch.alone(server, 2 * tpch.warmups, tpch.runs).meanMillis() / warmMillis,
                    1.7);
        }
    }

    private void pruning() throws IOException, SQLException {
        QueryTimes events = new Events(data).againstPeers();
        benchmarks.add(events);
        atMost("Pruning suite, geometric mean", "DuckDB", events.geometricMean().ratio(), 1);
        atMost(
                "Join off the key, as first written",
                "a hand-made CTE",
                events.millisOf(Events.JOIN) / events.millisOf(Events.JOIN_AS_CTE),
                1.2);
    }

    private void transactions(Tpch tpch) throws IOException, SQLException {
        try (Server server = new Server(tpch.coppiceFolder(), List.of())) {
            Pgbench ours = new Pgbench(BenchDatabase.Kind.COPPICE, server.url());
            Pgbench theirs = new Pgbench(BenchDatabase.Kind.POSTGRES, postgres);
            ours.load();
            theirs.load();
            for (String script : List.of("-S", "-N")) {
                ours.rate(script, WARM_UP_SECONDS);
                double rate = ours.rate(script, TIMED_SECONDS);
                theirs.rate(script, TIMED_SECONDS / 3);
                double peerRate = theirs.rate(script, TIMED_SECONDS);
                atLeast(
                        format(
                                "pgbench `%s`, rate (%.0f against %.0f a second)",
                                script, rate, peerRate),
                        "PostgreSQL",
                        rate / peerRate,
                        0.7);
            }
            tpch.loadPostgres(postgres);
            tpch.alone(server, tpch.warmups, 1);
            double p99 = ReadsUnderLoad.p99(ours, tpch.queries(), TIMED_SECONDS);
            double peerP99 = ReadsUnderLoad.p99(theirs, tpch.queries(), TIMED_SECONDS);
            atMost(
                    format(
                            "p99 of point reads while TPC-H runs (%.1f against %.1f ms)",
                            p99, peerP99),
                    "PostgreSQL",
                    p99 / peerP99,
                    1);
        }
    }

    private void atMost(String work, String peer, double ratio, double target) {
        add(work, peer, format("%.2f×", ratio), "at most " + target + "×", ratio <= target);
    }

    private void atLeast(String work, String peer, double ratio, double target) {
        add(work, peer, format("%.2f×", ratio), "at least " + target + "×", ratio >= target);
    }

    private void add(String work, String peer, String measured, String target, boolean met) {
        table.add(
                "| " + String.join(" | ", work, peer, measured, target, met ? "yes" : "no") + " |");
        Benchmark.print("%s%n%n", table.getLast());
    }

    @SuppressWarnings("AnnotateFormatMethod") // Every caller passes a literal.
    private static String format(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }
}

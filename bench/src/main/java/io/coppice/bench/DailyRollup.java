package io.coppice.bench;

import static java.util.Objects.requireNonNull;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows what an aggregate projection saves a dashboard, and what it costs the writers.
@Command(
        name = "rollup",
        description =
                "Runs a daily rollup through a projection while rows arrive, and inserts with and without it.")
final class DailyRollup implements Callable<Integer> {
    private static final int TURNS = 6;
    private static final String QUERY =
            "SELECT CAST(seen AS date), count(*), sum(millis), max(millis) FROM views GROUP BY 1 ORDER BY 1";

    @Option(names = "--millions", paramLabel = "N", description = "Millions of rows at the start.")
    int millions = 100;

    @Option(names = "--rate", paramLabel = "N", description = "Rows that arrive each second.")
    int rate = 2000;

    @Option(names = "--batch", paramLabel = "N", description = "Rows in each commit.")
    int batch = 100;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "The length of each timed part. As long again goes untimed before it.")
    int seconds = 30;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "The JDBC URL of a running Coppice, in place of a new one. Its tables of the same names are replaced.")
    @Nullable String url;

    /// A table of page views, ten to a second, and the connection that adds to it.
    private static final class Views {
        private final BenchDatabase writer;
        private final String table;
        private final AtomicLong rows = new AtomicLong();

        Views(BenchDatabase writer, String table, boolean projected) throws SQLException {
            this.writer = writer;
            this.table = table;
            writer.create(table, "site int, seen timestamp, visitor int, millis int", "site");
            if (projected) {
                writer.execute(
                        """
                        CREATE PROJECTION %s_hourly ON %s (count(*), sum(millis), max(millis), approx_count_distinct(visitor))
                        GROUP BY (site, date_trunc('hour', seen))"""
                                .formatted(table, table));
            }
        }

        void add(long count) throws SQLException {
            writer.execute(
                    """
                    INSERT INTO %s
                    SELECT n * 7919 %% 1009 %% 20, timestamp '2026-01-01' + n * interval '100 milliseconds', n * 104729 %% 1000003, n * 31 %% 997
                    FROM generate_series(%d::bigint, %d) AS numbers (n)"""
                            .formatted(table, rows.get() + 1, rows.get() + count));
            rows.addAndGet(count);
        }
    }

    private volatile boolean arriving;

    @Override
    public Integer call()
            throws IOException, SQLException, InterruptedException, ExecutionException {
        if (millions < 1 || rate < 1 || batch < 1 || seconds < 1) {
            throw new IOException("each number must be at least 1");
        }
        try (ScratchFolder scratch = ScratchFolder.create();
                Server server =
                        url == null
                                ? new Server(scratch.path().resolve("coppice"), List.of())
                                : null) {
            String address = server != null ? server.url() : requireNonNull(url);
            compareQueries(address, "jdbc:duckdb:" + scratch.path().resolve("duck.db"));
            compareInserts(address);
        }
        Benchmark.print("%nEvery answer agreed.%n");
        return 0;
    }

    private void compareQueries(String coppiceUrl, String duckUrl)
            throws SQLException, InterruptedException, ExecutionException {
        try (BenchDatabase coppice = BenchDatabase.connect(BenchDatabase.Kind.COPPICE, coppiceUrl);
                BenchDatabase coppiceWriter =
                        BenchDatabase.connect(BenchDatabase.Kind.COPPICE, coppiceUrl);
                BenchDatabase duck = BenchDatabase.connect(BenchDatabase.Kind.DUCKDB, duckUrl);
                BenchDatabase duckWriter =
                        BenchDatabase.connect(BenchDatabase.Kind.DUCKDB, duckUrl)) {
            Views ours = new Views(coppiceWriter, "views", true);
            Views theirs = new Views(duckWriter, "views", false);
            for (Views views : List.of(ours, theirs)) {
                views.add(millions * 1_000_000L);
                views.writer.settle();
            }
            if (!coppice.query("EXPLAIN " + QUERY).text().contains("Projection: ")) {
                throw new SQLException("the rollup does not use the projection");
            }
            Latencies ourTimes = whileRowsArrive(coppice, ours);
            Latencies theirTimes = whileRowsArrive(duck, theirs);

            long most = Math.max(ours.rows.get(), theirs.rows.get()) + 1;
            ours.add(most - ours.rows.get());
            theirs.add(most - theirs.rows.get());
            Optional<String> difference =
                    coppice.query(QUERY).difference(duck.query(QUERY), OptionalInt.empty());
            if (difference.isPresent()) {
                throw new SQLException("the answers differ: " + difference.get());
            }
            Latencies.compare(
                    "Days of " + millions + " million rows",
                    "DuckDB",
                    theirTimes,
                    "Coppice",
                    ourTimes);
        }
    }

    private Latencies whileRowsArrive(BenchDatabase reader, Views views)
            throws SQLException, InterruptedException, ExecutionException {
        arriving = true;
        FutureTask<Boolean> writes = new FutureTask<>(() -> keepAdding(views));
        Thread.ofPlatform().start(writes);
        Latencies times;
        try {
            Duration length = Duration.ofSeconds(seconds);
            times =
                    Latencies.inTurns(List.of(() -> rollUp(reader, views)), length, length)
                            .getFirst();
        } finally {
            arriving = false;
        }
        writes.get();
        return times;
    }

    private boolean keepAdding(Views views) throws SQLException {
        long pause = TimeUnit.SECONDS.toNanos(batch) / rate;
        for (long due = System.nanoTime(); arriving; due += pause) {
            LockSupport.parkNanos(due - System.nanoTime());
            views.add(batch);
        }
        return true;
    }

    /// It must count every row that was committed before it began, and only whole commits.
    private void rollUp(BenchDatabase reader, Views views) throws SQLException {
        long before = views.rows.get();
        long counted =
                reader.query(QUERY).rows().stream()
                        .mapToLong(day -> ((Number) day.get(1)).longValue())
                        .sum();
        if (counted < before
                || counted > views.rows.get() + batch
                || (counted - before) % batch != 0) {
            throw new SQLException(
                    "the rollup counts " + counted + " rows, after " + before + " were committed");
        }
    }

    /// Each turn ends with a VACUUM, so that the next one meets no work that was put off. That is timed apart.
    private void compareInserts(String coppiceUrl) throws SQLException {
        try (BenchDatabase writer = BenchDatabase.connect(BenchDatabase.Kind.COPPICE, coppiceUrl)) {
            List<Views> tables =
                    List.of(
                            new Views(writer, "plain", false),
                            new Views(writer, "projected", true));
            for (int rows : List.of(batch, 1000 * batch)) {
                takeTurns(tables, rows);
                List<Times> times = takeTurns(tables, rows);
                Latencies.compare(
                        "Inserts of " + rows + " rows",
                        "No projection",
                        times.getFirst().inserts(),
                        "With the projection",
                        times.getLast().inserts());
                Latencies.compare(
                        "VACUUM after them",
                        "No projection",
                        times.getFirst().vacuums(),
                        "With the projection",
                        times.getLast().vacuums());
            }
        }
    }

    private record Times(Latencies inserts, Latencies vacuums) {}

    private List<Times> takeTurns(List<Views> tables, int rows) throws SQLException {
        List<Times> times =
                tables.stream().map(_ -> new Times(new Latencies(), new Latencies())).toList();
        for (int turn = 0; turn < TURNS; turn++) {
            Views views = tables.get(turn % 2);
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds) / TURNS;
            do {
                times.get(turn % 2).inserts().time(() -> views.add(rows));
            } while (System.nanoTime() < end);
            times.get(turn % 2).vacuums().time(() -> views.writer.execute("VACUUM " + views.table));
        }
        return times;
    }
}

package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows what arriving rows cost the queries that should read almost nothing.
@Command(name = "ingest", description = "Runs pruned queries while rows arrive, and while none do.")
final class QueriesUnderIngest implements Callable<Integer> {
    private static final int WINDOW_ROWS = 20_000;
    private static final int AMOUNTS = 100;

    /// By then, what the writer left in the buffers has been flushed.
    private static final Duration SETTLING = Duration.ofSeconds(3);

    /// A reading is taken each second.
    private static final String INSERT =
            """
        INSERT INTO readings
        SELECT n, timestamp '2026-01-01' + n * interval '1 second', n * 7919 %% 1009, 'kind-' || n %% 17, n %% %d
        FROM generate_series(?::bigint, ?::bigint) n"""
                    .formatted(AMOUNTS);

    @Option(names = "--rows", paramLabel = "N", description = "Rows in the table at the start.")
    long rows = 10_000_000;

    @Option(names = "--rate", paramLabel = "N", description = "Rows that arrive each second.")
    int rate = 2000;

    @Option(names = "--batch", paramLabel = "N", description = "Rows in each commit.")
    int batch = 100;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description =
                    "How long rows arrive in each round. The buffers should have time to fill.")
    int seconds = 36;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Timed rounds, after an untimed one.")
    int rounds = 3;

    private final SplittableRandom random = new SplittableRandom(1);
    private final AtomicLong committed = new AtomicLong();
    private volatile boolean arriving;

    private record Times(Latencies window, Latencies newest) {
        Times() {
            this(new Latencies(), new Latencies());
        }
    }

    @Override
    public Integer call()
            throws IOException, SQLException, InterruptedException, ExecutionException {
        if (rows <= WINDOW_ROWS || rate < 1 || batch < 1 || rounds < 1 || seconds < 1) {
            throw new IOException(
                    "--rows must be above " + WINDOW_ROWS + ", and the other options at least 1");
        }
        try (ScratchFolder scratch = ScratchFolder.create();
                Server server = new Server(scratch.path(), List.of());
                BenchDatabase reader = server.connect();
                BenchDatabase writer = server.connect()) {
            writer.execute(
                    "CREATE TABLE readings (n bigint, taken timestamp, tenant int, kind text, amount int)");
            writer.execute("SELECT create_distributed_table('readings', 'tenant')");
            PreparedStatement insert = writer.connection().prepareStatement(INSERT);
            add(insert, rows);
            writer.settle();
            round(reader, insert, new Times(), new Times());
            long before = committed.get();
            Times quiet = new Times();
            Times busy = new Times();
            for (int round = 0; round < rounds; round++) {
                round(reader, insert, quiet, busy);
            }
            reader.expect("SELECT count(*) FROM readings", committed.get());
            String label = (committed.get() - before) / rounds / seconds + " rows a second";
            Latencies.compare(
                    "A window of time", "No rows arrive", quiet.window(), label, busy.window());
            Latencies.compare(
                    "The newest rows", "No rows arrive", quiet.newest(), label, busy.newest());
        }
        Benchmark.print("%nEvery answer was right.%n");
        return 0;
    }

    /// The quiet time lies on both sides of the busy one, which evens out a drift of the machine's speed.
    private void round(BenchDatabase reader, PreparedStatement insert, Times quiet, Times busy)
            throws SQLException, InterruptedException, ExecutionException {
        Duration length = Duration.ofSeconds(seconds);
        query(reader, quiet, length.dividedBy(6));
        arriving = true;
        FutureTask<Boolean> writes = new FutureTask<>(() -> keepAdding(insert));
        Thread.ofPlatform().start(writes);
        try {
            query(reader, busy, length);
        } finally {
            arriving = false;
        }
        writes.get();
        query(reader, new Times(), SETTLING);
        query(reader, quiet, length.dividedBy(6));
    }

    private boolean keepAdding(PreparedStatement insert) throws SQLException {
        long pause = TimeUnit.SECONDS.toNanos(batch) / rate;
        for (long due = System.nanoTime(); arriving; due += pause) {
            LockSupport.parkNanos(due - System.nanoTime());
            add(insert, batch);
        }
        return true;
    }

    private void add(PreparedStatement insert, long count) throws SQLException {
        insert.setLong(1, committed.get() + 1);
        insert.setLong(2, committed.get() + count);
        insert.executeUpdate();
        committed.addAndGet(count);
    }

    private void query(BenchDatabase reader, Times times, Duration length) throws SQLException {
        long end = System.nanoTime() + length.toNanos();
        while (System.nanoTime() < end) {
            times.window().time(() -> sumWindow(reader));
            times.newest().time(() -> readNewest(reader));
        }
    }

    /// Every window holds each amount equally often.
    private void sumWindow(BenchDatabase reader) throws SQLException {
        LocalDateTime from =
                LocalDateTime.of(2026, 1, 1, 0, 0)
                        .plusSeconds(random.nextLong(rows - WINDOW_ROWS) + 1);
        reader.expect(
                "SELECT sum(amount) FROM readings WHERE taken >= '%s' AND taken < '%s'"
                        .formatted(from, from.plusSeconds(WINDOW_ROWS)),
                WINDOW_ROWS * (AMOUNTS - 1) / 2);
    }

    private void readNewest(BenchDatabase reader) throws SQLException {
        long least = committed.get();
        long newest = reader.number("SELECT n FROM readings ORDER BY taken DESC LIMIT 1");
        if (newest < least) {
            throw new SQLException(
                    "the newest row is " + newest + ", though " + least + " was committed");
        }
    }
}

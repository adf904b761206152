package io.coppice.bench;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/// Runs a [ClientWorkload], with a thread and a connection for each client.
final class JdbcDriver implements LoadDriver {
    private final ClientWorkload workload;
    private final BenchDatabase.Kind kind;
    private final String url;
    private final SplittableRandom seeds = new SplittableRandom(1);
    private final LongAdder committed = new LongAdder();

    JdbcDriver(ClientWorkload workload, BenchDatabase.Kind kind, String url) {
        this.workload = workload;
        this.kind = kind;
        this.url = url;
    }

    @Override
    public void load() throws SQLException {
        try (BenchDatabase database = BenchDatabase.connect(kind, url)) {
            workload.load(database);
            database.settle();
        }
    }

    @Override
    public double rate(int seconds) throws SQLException {
        long before = committed.sum();
        long start = System.nanoTime();
        long end = start + Duration.ofSeconds(seconds).toNanos();
        CompletableFuture<?>[] clients =
                Stream.generate(seeds::split)
                        .limit(workload.clients())
                        .map(
                                random ->
                                        CompletableFuture.runAsync(
                                                () -> work(random, end),
                                                Thread.ofPlatform()::start))
                        .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(clients).join();
        } catch (CompletionException e) {
            throw new SQLException("a client of " + kind.title + " has failed: " + e.getCause(), e);
        }
        return (committed.sum() - before) * 1e9 / (System.nanoTime() - start);
    }

    private void work(SplittableRandom random, long end) {
        try (BenchSession session = new BenchSession(DriverManager.getConnection(url))) {
            while (System.nanoTime() - end < 0) {
                workload.transact(session, random);
                committed.increment();
            }
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }

    @Override
    public void checkBooks() throws SQLException {
        try (BenchDatabase database = BenchDatabase.connect(kind, url)) {
            workload.checkBooks(database, committed.sum());
        }
    }
}

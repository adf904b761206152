package io.coppice.bench;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;

/// Times point reads of [Pgbench]'s accounts while another connection runs long queries without a pause.
final class ReadsUnderLoad {
    private static final Duration PAUSE = Duration.ofMillis(2);

    private volatile boolean ended;

    private ReadsUnderLoad() {}

    /// The 99th percentile, in milliseconds.
    static double p99(Pgbench accounts, List<Benchmark.Query> load, int seconds)
            throws SQLException {
        ReadsUnderLoad reads = new ReadsUnderLoad();
        try (BenchDatabase reader = BenchDatabase.connect(accounts.kind(), accounts.url());
                BenchDatabase analyst = BenchDatabase.connect(accounts.kind(), accounts.url())) {
            CompletableFuture<Void> queries =
                    CompletableFuture.runAsync(() -> reads.keepBusy(analyst, load));
            try {
                double[] millis =
                        read(reader, System.nanoTime() + Duration.ofSeconds(seconds).toNanos());
                return millis[millis.length * 99 / 100];
            } finally {
                reads.ended = true;
                queries.join();
            }
        }
    }

    private static double[] read(BenchDatabase reader, long endNanos) throws SQLException {
        DoubleStream.Builder millis = DoubleStream.builder();
        SplittableRandom random = new SplittableRandom(1);
        try (PreparedStatement read =
                reader.connection()
                        .prepareStatement("SELECT abalance FROM pgbench_accounts WHERE aid = ?")) {
            while (System.nanoTime() < endNanos) {
                read.setInt(1, random.nextInt(Pgbench.ACCOUNTS) + 1);
                long start = System.nanoTime();
                read.execute();
                millis.add((System.nanoTime() - start) / 1e6);
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        return millis.build().sorted().toArray();
    }

    private void keepBusy(BenchDatabase analyst, List<Benchmark.Query> load) {
        try {
            for (int i = 0; !ended; i++) {
                analyst.query(load.get(i % load.size()).sql().apply(i));
            }
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }
}

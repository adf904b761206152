package io.coppice.bench;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows whether old row versions and the log give their space back as fast as updates use it.
@Command(
        name = "updates",
        description =
                "Updates single rows for a while, and reports throughput, heap and disk use as it goes.")
final class SteadyUpdates implements Callable<Integer> {
    private static final int REPORTS = 10;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to run.")
    int seconds = 600;

    @Option(names = "--rows", paramLabel = "N", description = "Rows in the table.")
    int rows = 100_000;

    @Option(names = "--clients", paramLabel = "N", description = "Connections that update at once.")
    int clients = 4;

    private final LongAdder updates = new LongAdder();
    private volatile boolean stopping;

    @Override
    public Integer call()
            throws IOException, SQLException, InterruptedException, ExecutionException {
        try (Accounts accounts = new Accounts(rows, "PRIMARY KEY");
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Long>> running =
                    IntStream.range(0, clients)
                            .mapToObj(client -> startUpdates(accounts, threads, client))
                            .toList();
            try {
                report(accounts);
            } finally {
                stopping = true;
            }
            long total = 0;
            for (Future<Long> client : running) {
                total += client.get();
            }
            return accounts.checkTotal(total);
        }
    }

    private Future<Long> startUpdates(Accounts accounts, ExecutorService threads, int client) {
        return threads.submit(() -> update(accounts, new SplittableRandom(client)));
    }

    private void report(Accounts accounts) throws InterruptedException, IOException {
        Benchmark.print("%10s%15s%15s%15s%n", "seconds", "updates/s", "live heap MB", "disk MB");
        for (int report = 1; report <= REPORTS; report++) {
            long before = updates.sum();
            long start = System.nanoTime();
            Thread.sleep(Duration.ofSeconds(seconds).dividedBy(REPORTS));
            double rate = (updates.sum() - before) / ((System.nanoTime() - start) / 1e9);
            Benchmark.print(
                    "%10d%15.0f%15d%15d%n",
                    report * seconds / REPORTS,
                    rate,
                    Accounts.liveHeapMegabytes(),
                    accounts.diskMegabytes());
        }
    }

    private long update(Accounts accounts, SplittableRandom random) throws SQLException {
        long done = 0;
        try (BenchDatabase coppice = accounts.connect();
                PreparedStatement update =
                        coppice.connection()
                                .prepareStatement(
                                        "UPDATE accounts SET balance = balance + 1 WHERE id = ?")) {
            for (; !stopping; done++) {
                update.setLong(1, random.nextLong(rows) + 1);
                update.executeUpdate();
                updates.increment();
            }
        }
        return done;
    }
}

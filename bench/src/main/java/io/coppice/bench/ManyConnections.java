package io.coppice.bench;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows whether many connections, and a client that stops reading, leave the rest served in flat memory.
/// The heap that is reported holds the clients too.
@Command(
        name = "connections",
        description =
                "Keeps many connections open, some of them busy with point writes and scans, and reports as it goes.")
final class ManyConnections implements Callable<Integer> {
    private static final int REPORTS = 10;
    private static final int ROWS = 1_000_000;
    private static final int WRITES_PER_SCAN = 50;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to run.")
    int seconds = 300;

    @Option(names = "--connections", paramLabel = "N", description = "Connections in all.")
    int connections = 1000;

    @Option(names = "--busy", paramLabel = "N", description = "Those that work without a pause.")
    int busy = 64;

    private final LongAdder writes = new LongAdder();
    private final LongAdder scans = new LongAdder();
    private volatile boolean stopping;

    @Override
    public Integer call()
            throws IOException, SQLException, InterruptedException, ExecutionException {
        try (Accounts accounts = new Accounts(ROWS, "PRIMARY KEY");
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<BenchDatabase> open = new ArrayList<>();
            while (open.size() < Math.max(connections, busy + 1)) {
                open.add(accounts.connect());
                open.getLast().query("SELECT balance FROM accounts WHERE id = " + open.size());
            }
            BenchDatabase reader = open.removeLast();
            CopyOut stalled =
                    reader.connection()
                            .unwrap(PGConnection.class)
                            .getCopyAPI()
                            .copyOut("COPY (SELECT id, repeat(owner, 10) FROM accounts) TO STDOUT");
            List<Future<Long>> running =
                    IntStream.range(0, busy).mapToObj(i -> startWork(threads, open, i)).toList();
            try {
                report();
            } finally {
                stopping = true;
            }
            long total = 0;
            for (Future<Long> client : running) {
                total += client.get();
            }
            for (BenchDatabase each : open) {
                each.query("SELECT 1");
                each.close();
            }
            long rows = 0;
            while (stalled.readFromCopy() != null) {
                rows++;
            }
            reader.close();
            Benchmark.print(
                    "No statement failed. The client that had stopped reading then got %d of %d rows.%n",
                    rows, ROWS);
            return Math.max(rows == ROWS ? 0 : 1, accounts.checkTotal(total));
        }
    }

    private Future<Long> startWork(ExecutorService threads, List<BenchDatabase> open, int i) {
        return threads.submit(() -> work(open.get(i), new SplittableRandom(i)));
    }

    private void report() throws InterruptedException {
        Benchmark.print(
                "The heap's limit is %d MB.%n%10s%15s%15s%15s%n",
                Runtime.getRuntime().maxMemory() >> 20,
                "seconds",
                "writes/s",
                "scans/s",
                "live heap MB");
        for (int report = 1; report <= REPORTS; report++) {
            writes.reset();
            scans.reset();
            long start = System.nanoTime();
            Thread.sleep(Duration.ofSeconds(seconds).dividedBy(REPORTS));
            double elapsed = (System.nanoTime() - start) / 1e9;
            Benchmark.print(
                    "%10d%15.0f%15.1f%15d%n",
                    report * seconds / REPORTS,
                    writes.sum() / elapsed,
                    scans.sum() / elapsed,
                    Accounts.liveHeapMegabytes());
        }
    }

    /// Returns how many updates it made.
    private long work(BenchDatabase client, SplittableRandom random) throws SQLException {
        long updates = 0;
        try (PreparedStatement update =
                client.connection()
                        .prepareStatement(
                                "UPDATE accounts SET balance = balance + 1 WHERE id = ?")) {
            while (!stopping) {
                if (random.nextInt(WRITES_PER_SCAN + 1) == 0) {
                    client.query(
                            "SELECT owner, sum(balance) FROM accounts GROUP BY owner ORDER BY 2 DESC, 1 LIMIT 10");
                    scans.increment();
                } else {
                    update.setLong(1, random.nextLong(ROWS) + 1);
                    updates += update.executeUpdate();
                    writes.increment();
                }
            }
        }
        return updates;
    }
}

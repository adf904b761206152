package io.coppice.bench;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;

/// A throw-away cluster with one distributed table of balances, for the benchmarks that update.
final class Accounts implements AutoCloseable {
    private final ScratchFolder folder = ScratchFolder.create();
    private final EmbeddedCluster cluster = EmbeddedCluster.start(folder.path());

    /// @param key how the `id` column is constrained
    Accounts(long rows, String key) throws IOException, SQLException {
        try (BenchDatabase coppice = connect()) {
            create(coppice, rows, key);
        }
    }

    static void create(BenchDatabase coppice, long rows, String key) throws SQLException {
        coppice.execute(
                "CREATE TABLE accounts (id bigint "
                        + key
                        + ", balance bigint NOT NULL, owner text)");
        coppice.execute("SELECT create_distributed_table('accounts', 'id')");
        coppice.execute(
                "INSERT INTO accounts SELECT n, 0, 'owner-' || n % 1000 FROM generate_series(1, "
                        + rows
                        + ") n");
        coppice.settle();
    }

    String url() {
        return cluster.url();
    }

    BenchDatabase connect() throws SQLException {
        return BenchDatabase.connect(BenchDatabase.Kind.COPPICE, cluster.url());
    }

    /// Prints whether the balances add up, and returns the exit code.
    int checkTotal(long expected) throws SQLException {
        try (BenchDatabase coppice = connect()) {
            String total = coppice.query("SELECT sum(balance) FROM accounts").text();
            boolean right = total.equals(Long.toString(expected));
            Benchmark.print(
                    "The balances add up to %s, which is %s.%n",
                    total, right ? "right" : "WRONG; expected " + expected);
            return right ? 0 : 1;
        }
    }

    long diskMegabytes() throws IOException {
        return Folders.bytesIn(folder.path()) >> 20;
    }

    static long liveHeapMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
    }

    @Override
    public void close() throws IOException {
        try (folder) {
            cluster.close();
        }
    }
}

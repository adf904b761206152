package io.coppice.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows that one statement can change more rows than the heap could hold.
@Command(
        name = "bulk-update",
        description =
                "Updates every row of a large table in one statement. Limit the heap with COPPICE_JAVA_OPTS=-Xmx1g.")
final class BulkUpdate implements Callable<Integer> {
    @Option(names = "--rows", paramLabel = "N", description = "Rows in the table.")
    long rows = 10_000_000;

    @Option(names = "--primary-key", description = "Gives the table a primary key.")
    boolean keyed;

    @Override
    public Integer call() throws IOException, SQLException {
        try (Accounts accounts = new Accounts(rows, keyed ? "PRIMARY KEY" : "NOT NULL");
                BenchDatabase coppice = accounts.connect()) {
            long start = System.nanoTime();
            coppice.execute("UPDATE accounts SET balance = balance + 1");
            Benchmark.print(
                    "Updated %d rows in %.1f s with %d MB of heap at most.%n",
                    rows,
                    (System.nanoTime() - start) / 1e9,
                    Runtime.getRuntime().maxMemory() >> 20);
            return accounts.checkTotal(rows);
        }
    }
}

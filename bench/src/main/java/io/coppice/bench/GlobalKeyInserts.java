package io.coppice.bench;

import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Shows what it costs to enforce a key across shards.
@Command(
        name = "global-key",
        description =
                "Inserts single rows under a primary key with the distribution column, and under one without.")
final class GlobalKeyInserts implements Callable<Integer> {
    private static final int TENANTS = 1000;

    @Option(names = "--rows", paramLabel = "N", description = "Rows in each table at the start.")
    long rows = 1_000_000;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long to warm up, and then to time.")
    int seconds = 40;

    @Override
    public Integer call() throws IOException, SQLException {
        try (ScratchFolder scratch = ScratchFolder.create();
                Server server = new Server(scratch.path(), List.of());
                BenchDatabase coppice = server.connect()) {
            Invoices local = new Invoices(coppice, "by_tenant", "tenant, id", rows);
            Invoices global = new Invoices(coppice, "by_id", "id", rows);
            coppice.settle();
            Duration length = Duration.ofSeconds(seconds);
            List<Latencies> times =
                    Latencies.inTurns(List.of(local::insert, global::insert), length, length);
            Latencies.compare(
                    "Insert",
                    "PRIMARY KEY (tenant, id)",
                    times.getFirst(),
                    "PRIMARY KEY (id)",
                    times.getLast());
            local.checkRows();
            global.checkRows();
            global.checkKeyHoldsForAllTenants();
        }
        Benchmark.print("%nAll rows are there, and a repeated key is refused.%n");
        return 0;
    }

    /// A table that is distributed by tenant, with the ids from one up.
    private static final class Invoices {
        private final BenchDatabase coppice;
        private final String table;
        private final PreparedStatement insert;
        private final SplittableRandom random = new SplittableRandom(1);
        private long lastId;

        Invoices(BenchDatabase coppice, String table, String key, long rows) throws SQLException {
            this.coppice = coppice;
            this.table = table;
            coppice.execute(
                    "CREATE TABLE %s (tenant int NOT NULL, id bigint, amount int, PRIMARY KEY (%s))"
                            .formatted(table, key));
            coppice.execute("SELECT create_distributed_table('%s', 'tenant')".formatted(table));
            coppice.execute(
                    "INSERT INTO %s SELECT n %% %d, n, 1 FROM generate_series(1, %d) n"
                            .formatted(table, TENANTS, rows));
            insert =
                    coppice.connection()
                            .prepareStatement("INSERT INTO " + table + " VALUES (?, ?, 1)");
            lastId = rows;
        }

        void insert() throws SQLException {
            insert(random.nextInt(TENANTS), ++lastId);
        }

        private void insert(int tenant, long id) throws SQLException {
            insert.setInt(1, tenant);
            insert.setLong(2, id);
            insert.executeUpdate();
        }

        void checkRows() throws SQLException {
            coppice.expect("SELECT sum(amount) FROM " + table, lastId);
        }

        void checkKeyHoldsForAllTenants() throws SQLException {
            for (int tenant = 0; tenant < TENANTS; tenant++) {
                try {
                    insert(tenant, lastId);
                } catch (SQLException e) {
                    if (!"23505".equals(e.getSQLState())) {
                        throw e;
                    }
                }
            }
            checkRows();
        }
    }
}

package io.coppice.bench;

import java.io.IOException;
import java.sql.SQLException;

/// @param script `-S` or `-N`
record PgbenchDriver(Pgbench pgbench, String script) implements LoadDriver {
    @Override
    public void load() throws IOException, SQLException {
        pgbench.load();
    }

    @Override
    public double rate(int seconds) throws IOException {
        return pgbench.rate(script, seconds);
    }

    @Override
    public void checkBooks() throws SQLException {
        try (BenchDatabase database = BenchDatabase.connect(pgbench.kind(), pgbench.url())) {
            long booked = database.number("SELECT coalesce(sum(delta), 0) FROM pgbench_history");
            database.expect("SELECT sum(abalance) FROM pgbench_accounts", booked);
            database.expect("SELECT count(*) FROM pgbench_accounts", Pgbench.ACCOUNTS);
        }
    }
}

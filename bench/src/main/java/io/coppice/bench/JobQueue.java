package io.coppice.bench;

import java.sql.SQLException;
import java.util.SplittableRandom;

/// Workers that each take the oldest free job, finish it, and queue another.
final class JobQueue implements ClientWorkload {
    private static final int WAITING_JOBS = 10_000;

    @Override
    public void load(BenchDatabase database) throws SQLException {
        database.execute(
                """
                DROP TABLE IF EXISTS job;
                CREATE TABLE job (id bigserial PRIMARY KEY, done boolean NOT NULL DEFAULT false, runs int NOT NULL DEFAULT 0, payload bigint);
                CREATE INDEX ON job (id) WHERE NOT done;
                INSERT INTO job (payload) SELECT n FROM generate_series(1, %d) n"""
                        .formatted(WAITING_JOBS));
    }

    @Override
    public void transact(BenchSession session, SplittableRandom random) throws SQLException {
        session.inTransaction(
                () -> {
                    long id =
                            session.value(
                                    "SELECT id FROM job WHERE NOT done ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED");
                    session.change("UPDATE job SET done = true, runs = runs + 1 WHERE id = ?", id);
                    session.change("INSERT INTO job (payload) VALUES (?)", random.nextLong());
                });
    }

    @Override
    public void checkBooks(BenchDatabase database, long committed) throws SQLException {
        database.expect("SELECT count(*) FROM job WHERE done AND runs = 1", committed);
        database.expect("SELECT count(*) FROM job WHERE NOT done AND runs = 0", WAITING_JOBS);
    }
}

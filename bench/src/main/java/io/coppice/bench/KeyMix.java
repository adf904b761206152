package io.coppice.bench;

import java.sql.SQLException;
import java.util.SplittableRandom;

/// Transactions of ten point reads, two ranges of 100 keys, an update, and a row deleted and inserted again.
final class KeyMix implements ClientWorkload {
    private static final int ROWS = 1_000_000;
    private static final int RANGE_ROWS = 100;

    @Override
    public void load(BenchDatabase database) throws SQLException {
        database.create(
                "mixed",
                "id int PRIMARY KEY, twice bigint NOT NULL, hits int NOT NULL, filler text",
                "id");
        database.execute(
                "INSERT INTO mixed SELECT n, 2 * n, 0, repeat(md5(n::text), 3) FROM generate_series(1, "
                        + ROWS
                        + ") n");
    }

    @Override
    public void transact(BenchSession session, SplittableRandom random) throws SQLException {
        session.inTransaction(
                () -> {
                    read(session, random);
                    write(session, random);
                });
    }

    private static void read(BenchSession session, SplittableRandom random) throws SQLException {
        String point = "SELECT twice FROM mixed WHERE id = ?";
        for (int id : random.ints(10, 1, ROWS + 1).toArray()) {
            BenchSession.require(session.value(point, id) == 2L * id, point);
        }
        String range = "SELECT twice FROM mixed WHERE id BETWEEN ? AND ? ORDER BY twice";
        long first = random.nextLong(1, ROWS - RANGE_ROWS);
        BenchSession.require(
                session.rows(range, first, first + RANGE_ROWS - 1).size() == RANGE_ROWS, range);
        String sum = "SELECT sum(twice) FROM mixed WHERE id BETWEEN ? AND ?";
        first = random.nextLong(1, ROWS - RANGE_ROWS);
        long last = first + RANGE_ROWS - 1;
        BenchSession.require(session.value(sum, first, last) == (first + last) * RANGE_ROWS, sum);
    }

    /// Updates keep to the lower half of the keys and deletions to the upper, so no two transactions deadlock.
    private static void write(BenchSession session, SplittableRandom random) throws SQLException {
        session.change(
                "UPDATE mixed SET hits = hits + 1 WHERE id = ?", random.nextInt(ROWS / 2) + 1);
        int id = ROWS - random.nextInt(ROWS / 2);
        for (long[] row : session.rows("DELETE FROM mixed WHERE id = ? RETURNING twice", id)) {
            session.change("INSERT INTO mixed VALUES (?, ?, 0, 'again')", id, row[0]);
        }
    }

    @Override
    public void checkBooks(BenchDatabase database, long committed) throws SQLException {
        database.expect("SELECT count(*) FROM mixed WHERE twice = 2 * id", ROWS);
        database.expect("SELECT sum(hits) FROM mixed", committed);
    }
}

package io.coppice.bench;

import java.sql.SQLException;
import java.util.SplittableRandom;

/// One-row updates of a table whose trigger sets `updated_at`.
final class StampedUpdates implements ClientWorkload {
    private static final int ROWS = 1_000_000;

    @Override
    public void load(BenchDatabase database) throws SQLException {
        database.create(
                "stamped", "id int PRIMARY KEY, hits int NOT NULL, updated_at timestamptz", "id");
        database.execute("INSERT INTO stamped SELECT n, 0 FROM generate_series(1, " + ROWS + ") n");
        database.execute(
                """
                CREATE OR REPLACE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN NEW.updated_at := now(); RETURN NEW; END $$;
                CREATE TRIGGER stamp BEFORE UPDATE ON stamped FOR EACH ROW EXECUTE FUNCTION stamp()""");
    }

    @Override
    public void transact(BenchSession session, SplittableRandom random) throws SQLException {
        session.change("UPDATE stamped SET hits = hits + 1 WHERE id = ?", random.nextInt(ROWS) + 1);
    }

    @Override
    public void checkBooks(BenchDatabase database, long committed) throws SQLException {
        database.expect("SELECT sum(hits) FROM stamped", committed);
        database.expect(
                "SELECT count(*) FROM stamped WHERE (hits > 0) <> (updated_at IS NOT NULL)", 0);
    }
}

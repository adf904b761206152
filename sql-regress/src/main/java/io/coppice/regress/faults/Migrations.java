package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/// Creates, alters and drops tables, each time with a note in a ledger that must agree with the catalog.
final class Migrations implements Workload {
    private static final int ROWS = 5;
    private static final int TABLES_IN_USE = 4;

    /// How far a table has got. Each stage follows the one before.
    private enum Stage {
        CREATED,
        WIDENED,
        DROPPED
    }

    private record Change(int table, Stage stage, Fate fate) {}

    private final AtomicInteger tables = new AtomicInteger();
    private final Queue<Change> changes = new ConcurrentLinkedQueue<>();

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute(
                "CREATE TABLE ledger (id int PRIMARY KEY, stage int NOT NULL); SELECT create_distributed_table('ledger', 'id')");
    }

    @Override
    public int restFactor() {
        return 8;
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        List<Change> made = new ArrayList<>();
        Fate fate = client.transact("BEGIN", () -> migrate(client, random, made));
        made.forEach(change -> changes.add(new Change(change.table(), change.stage(), fate)));
        return fate;
    }

    private void migrate(FaultClient client, RandomGenerator random, List<Change> made)
            throws SQLException {
        List<List<String>> live =
                client.query(
                        "SELECT id, stage FROM ledger WHERE stage < " + Stage.DROPPED.ordinal());
        if (live.size() < TABLES_IN_USE) {
            int table = tables.incrementAndGet();
            made.add(new Change(table, Stage.CREATED, Fate.UNKNOWN));
            client.execute(
                    """
                    CREATE TABLE made_%1$d (id serial PRIMARY KEY, amount int);
                    SELECT create_distributed_table('made_%1$d', 'id');
                    INSERT INTO made_%1$d (amount) SELECT generate_series(1, %2$d);
                    INSERT INTO ledger VALUES (%1$d, 0)"""
                            .formatted(table, ROWS));
            return;
        }
        List<String> chosen = live.get(random.nextInt(live.size()));
        int table = Integer.parseInt(chosen.getFirst());
        Stage next = Stage.values()[Integer.parseInt(chosen.getLast()) + 1];
        if (client.execute(
                        "UPDATE ledger SET stage = %d WHERE id = %d AND stage = %s"
                                .formatted(next.ordinal(), table, chosen.getLast()))
                == 1) {
            made.add(new Change(table, next, Fate.UNKNOWN));
            client.execute(
                    next == Stage.DROPPED
                            ? "DROP TABLE made_" + table
                            : "ALTER TABLE made_%1$d ALTER amount TYPE bigint, ADD note text DEFAULT 'new'; CREATE INDEX ON made_%1$d (amount)"
                                    .formatted(table));
        }
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        List<String> anomalies = new ArrayList<>();
        Map<Integer, Integer> stages = new HashMap<>();
        client.query("SELECT id, stage FROM ledger")
                .forEach(
                        row ->
                                stages.put(
                                        Integer.valueOf(row.getFirst()),
                                        Integer.valueOf(row.getLast())));
        for (Change change : changes) {
            boolean applied = stages.getOrDefault(change.table(), -1) >= change.stage().ordinal();
            if (change.fate() == Fate.COMMITTED && !applied) {
                anomalies.add("lost DDL: " + change);
            } else if (change.fate() == Fate.ABORTED
                    && applied
                    && change.stage() == Stage.CREATED) {
                anomalies.add("DDL of a failed transaction: " + change);
            }
        }
        Map<String, String> expected = new TreeMap<>();
        stages.forEach(
                (table, stage) -> {
                    if (stage < Stage.DROPPED.ordinal()) {
                        expected.put(
                                "made_" + table, ROWS + " rows of " + (2 + stage) + " columns");
                    }
                });
        Map<String, String> found = new TreeMap<>();
        for (List<String> name :
                client.query("SELECT tablename FROM pg_tables WHERE tablename LIKE 'made%'")) {
            List<List<String>> rows = client.query("SELECT * FROM " + name.getFirst());
            found.put(
                    name.getFirst(),
                    rows.size()
                            + " rows of "
                            + (rows.isEmpty() ? 0 : rows.getFirst().size())
                            + " columns");
        }
        if (!found.equals(expected)) {
            anomalies.add("torn DDL: the ledger says " + expected + ", and there are " + found);
        }
        return anomalies;
    }
}

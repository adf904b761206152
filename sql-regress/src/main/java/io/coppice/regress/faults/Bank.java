package io.coppice.regress.faults;

import io.coppice.regress.faults.Call.Fate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Transfers between shards under READ COMMITTED, each with a receipt, and now and then a bulk load.
final class Bank implements Workload {
    private static final int ACCOUNTS = 30;
    private static final int OPENING_BALANCE = 1000;

    /// Enough for each shard to get a segment, which must reach every replica.
    private static final int LOAD_ROWS = 30_000;

    private final AtomicInteger numbers = new AtomicInteger();
    private final Map<String, Fate> transfers = new ConcurrentHashMap<>();
    private final Map<String, Fate> loads = new ConcurrentHashMap<>();
    private final Queue<String> wrongTotals = new ConcurrentLinkedQueue<>();

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute(
                """
    CREATE TABLE account (id int PRIMARY KEY, balance int NOT NULL);
    CREATE TABLE receipt (id int PRIMARY KEY, source int, target int, amount int);
    CREATE TABLE cargo (load int, line int);
    SELECT create_distributed_table('account', 'id');
    SELECT create_distributed_table('receipt', 'id');
    SELECT create_distributed_table('cargo', 'line');
    INSERT INTO account SELECT i, %d FROM generate_series(1, %d) i"""
                        .formatted(OPENING_BALANCE, ACCOUNTS));
    }

    @Override
    public Fate step(FaultClient client, RandomGenerator random) {
        return random.nextInt(600) == 0
                ? load(client)
                : random.nextInt(3) == 0 ? audit(client) : transfer(client, random);
    }

    private Fate transfer(FaultClient client, RandomGenerator random) {
        int id = numbers.incrementAndGet();
        int source = random.nextInt(1, ACCOUNTS);
        int target = random.nextInt(source + 1, ACCOUNTS + 1);
        int amount = random.nextInt(1, 100);
        Fate fate = client.transact("BEGIN", () -> move(client, id, source, target, amount));
        transfers.put(Integer.toString(id), fate);
        return fate;
    }

    private static void move(FaultClient client, int id, int source, int target, int amount)
            throws SQLException {
        client.execute(
                "UPDATE account SET balance = balance - %d WHERE id = %d"
                        .formatted(amount, source));
        client.execute(
                "UPDATE account SET balance = balance + %d WHERE id = %d"
                        .formatted(amount, target));
        client.execute(
                "INSERT INTO receipt VALUES (%d, %d, %d, %d)"
                        .formatted(id, source, target, amount));
    }

    private Fate load(FaultClient client) {
        int id = numbers.incrementAndGet();
        Fate fate = client.transact(null, () -> loadCargo(client, id));
        loads.put(Integer.toString(id), fate);
        return fate;
    }

    private static void loadCargo(FaultClient client, int id) throws SQLException {
        client.execute(
                "INSERT INTO cargo SELECT %d, generate_series(1, %d)".formatted(id, LOAD_ROWS));
    }

    private Fate audit(FaultClient client) {
        return client.transact(null, () -> checkTotals(client));
    }

    private void checkTotals(FaultClient client) throws SQLException {
        List<String> totals =
                client.query(
                                "SELECT count(*), sum(balance), (SELECT count(*) %% %d FROM cargo) FROM account"
                                        .formatted(LOAD_ROWS))
                        .getFirst();
        if (!totals.equals(
                Stream.of(ACCOUNTS, ACCOUNTS * OPENING_BALANCE, 0).map(String::valueOf).toList())) {
            wrongTotals.add("torn read: accounts, money and stray cargo were " + totals);
        }
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        List<String> anomalies = new ArrayList<>(wrongTotals);
        compare("transfer", transfers, client.query("SELECT id FROM receipt"), anomalies);
        compare("load", loads, client.query("SELECT DISTINCT load FROM cargo"), anomalies);
        client.query(
                        "SELECT load, count(*) FROM cargo GROUP BY load HAVING count(*) <> "
                                + LOAD_ROWS)
                .forEach(row -> anomalies.add("torn commit: a load and its rows are " + row));
        String unbalanced =
                """
    SELECT id FROM account a WHERE balance <> %d
        + (SELECT coalesce(sum(amount), 0) FROM receipt WHERE target = a.id)
        - (SELECT coalesce(sum(amount), 0) FROM receipt WHERE source = a.id)"""
                        .formatted(OPENING_BALANCE);
        for (var row : client.query(unbalanced)) {
            anomalies.add("torn commit: account " + row + " disagrees with the receipts");
        }
        return anomalies;
    }

    /// Notes each transaction whose row is stored or missing against what its client was told.
    static void compare(
            String noun, Map<String, Fate> told, List<List<String>> rows, List<String> anomalies) {
        Set<String> stored = rows.stream().map(List::getFirst).collect(Collectors.toSet());
        told.forEach(
                (id, fate) -> {
                    if (fate != Fate.UNKNOWN && stored.contains(id) != (fate == Fate.COMMITTED)) {
                        String anomaly =
                                fate == Fate.COMMITTED
                                        ? "lost write: "
                                        : "write of a failed transaction: ";
                        anomalies.add(anomaly + noun + " " + id);
                    }
                });
    }
}

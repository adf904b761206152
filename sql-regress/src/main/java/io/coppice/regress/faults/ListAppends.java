package io.coppice.regress.faults;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Appends to lists and reads them, a few lists at a time, and records it all for the [Checker].
final class ListAppends implements Workload {
    private static final int LISTS = 20_000;
    private static final int LISTS_IN_USE = 6;

    /// The lists in use move on by one after so many appends, so that none grows long.
    private static final int APPENDS_PER_LIST = 30;

    private final AtomicInteger values = new AtomicInteger();
    private final Queue<Call> history = new ConcurrentLinkedQueue<>();

    private final String begin;
    private final boolean serial;

    /// Under REPEATABLE READ, and checked for snapshot isolation.
    ListAppends() {
        this("BEGIN ISOLATION LEVEL REPEATABLE READ", false);
    }

    /// @param serial whether the history must be serializable
    ListAppends(String begin, boolean serial) {
        this.begin = begin;
        this.serial = serial;
    }

    @Override
    public void create(FaultClient client) throws SQLException {
        client.execute(
                """
    CREATE TABLE list (id int PRIMARY KEY, items text NOT NULL);
    SELECT create_distributed_table('list', 'id');
    INSERT INTO list SELECT i, '' FROM generate_series(0, %d) i"""
                        .formatted(LISTS - 1));
    }

    @Override
    public Call.Fate step(FaultClient client, RandomGenerator random) {
        List<Call.Step> steps = new ArrayList<>();
        long began = System.nanoTime();
        Call.Fate fate =
                switch (random.nextInt(4)) {
                    case 0 -> client.transact(null, () -> append(client, anyKey(random), steps));
                    case 1 ->
                            client.transact(
                                    null, () -> read(client, "id", someKeys(random), steps));
                    default -> client.transact(begin, () -> appendAndRead(client, random, steps));
                };
        history.add(new Call(began, System.nanoTime(), fate, steps));
        return fate;
    }

    private void appendAndRead(FaultClient client, RandomGenerator random, List<Call.Step> steps)
            throws SQLException {
        for (int left = random.nextInt(2, 6); left > 0; left--) {
            if (random.nextBoolean()) {
                append(client, anyKey(random), steps);
            } else if (serial && random.nextInt(3) == 0) {
                read(client, "id + 0", someKeys(random), steps);
            } else {
                read(client, "id", List.of(anyKey(random)), steps);
            }
        }
        if (serial) {
            Workload.linger(random);
        }
    }

    private List<Integer> someKeys(RandomGenerator random) {
        return random.ints(1 + random.nextInt(4)).mapToObj(_ -> anyKey(random)).distinct().toList();
    }

    private int anyKey(RandomGenerator random) {
        return (values.get() / APPENDS_PER_LIST + random.nextInt(LISTS_IN_USE)) % LISTS;
    }

    private void append(FaultClient client, int key, List<Call.Step> steps) throws SQLException {
        int value = values.incrementAndGet();
        steps.add(new Call.Append(key, value));
        client.execute(
                "UPDATE list SET items = items || ' %d' WHERE id = %d".formatted(value, key));
    }

    /// @param id an expression for the column, which decides between its index and a scan
    private static void read(
            FaultClient client, String id, List<Integer> keys, List<Call.Step> steps)
            throws SQLException {
        String query =
                keys.stream()
                        .map(String::valueOf)
                        .collect(
                                Collectors.joining(
                                        ", ",
                                        "SELECT id, items FROM list WHERE " + id + " IN (",
                                        ")"));
        List<List<String>> rows = client.query(query);
        if (rows.size() != keys.size()) {
            throw new SQLException("lists " + keys + " were read as " + rows);
        }
        rows.forEach(
                row ->
                        steps.add(
                                new Call.Read(
                                        Integer.parseInt(row.getFirst()), parse(row.getLast()))));
    }

    private static List<Integer> parse(String items) {
        return items.isEmpty()
                ? List.of()
                : Stream.of(items.strip().split(" ")).map(Integer::valueOf).toList();
    }

    @Override
    public List<String> anomalies(FaultClient client) throws SQLException {
        Map<Integer, List<Integer>> lists =
                client.query("SELECT id, items FROM list").stream()
                        .collect(
                                Collectors.toMap(
                                        row -> Integer.valueOf(row.getFirst()),
                                        row -> parse(row.getLast())));
        List<Call> calls = List.copyOf(history);
        return serial ? Checker.serialAnomalies(calls, lists) : Checker.anomalies(calls, lists);
    }
}

package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/// Random writes, savepoints, flushes, merges and restarts, against a map.
@Tag("cluster")
class ModelTest {
    private static final int STEPS = 100;
    private static final int KEYS = 60_000;

    private Random random;
    private EmbeddedCluster cluster;
    private Client client;
    private NavigableMap<Integer, Integer> rows;

    /// The rows at BEGIN, and at each savepoint since.
    private Deque<NavigableMap<Integer, Integer>> marks;

    @Property(seed = "20", tries = 2, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aTableAlwaysHoldsWhatTheModelHolds(@ForAll long seed) throws IOException, SQLException {
        follow(seed, "", "id");
    }

    /// Most updates then move their rows to another shard, and many to another partition.
    @Property(seed = "21", tries = 2, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void soDoesOneWhoseKeyIsGlobal(@ForAll long seed) throws IOException, SQLException {
        follow(seed, " PARTITION BY RANGE (amount)", "amount");
    }

    private void follow(long seed, String partitioning, String distributionColumn)
            throws IOException, SQLException {
        random = new Random(seed);
        rows = new TreeMap<>();
        marks = new ArrayDeque<>();
        try (ScratchFolder folder = ScratchFolder.create()) {
            start(folder.path());
            try {
                create(partitioning, distributionColumn);
                for (int step = 0; step < STEPS; step++) {
                    compareAfter(step + ": " + act(folder.path()));
                }
                verifyStorage();
            } finally {
                stop();
            }
        }
    }

    private void create(String partitioning, String distributionColumn) {
        String options = random.nextBoolean() ? " WITH (sort_by = 'amount')" : "";
        client.run("CREATE TABLE item (id int PRIMARY KEY, amount int)" + partitioning + options);
        if (!partitioning.isEmpty()) {
            client.run(
                    "CREATE TABLE few PARTITION OF item FOR VALUES FROM (0) TO (400)",
                    "CREATE TABLE many PARTITION OF item DEFAULT");
        }
        client.run(
                "SELECT create_distributed_table('item', '%s', shard_count => 2)"
                        .formatted(distributionColumn),
                "CREATE INDEX ON item (amount)");
    }

    private void verifyStorage() {
        assertThat(client.run("SELECT coppice.verify_segments()")).isEqualTo("ok");
    }

    private void start(Path folder) throws IOException {
        cluster = EmbeddedCluster.start(folder);
        client = new Client(cluster.port());
    }

    private void stop() throws IOException, SQLException {
        client.close();
        cluster.close();
    }

    private String act(Path folder) throws IOException, SQLException {
        int choice = random.nextInt(100);
        if (choice < 65) {
            int from = random.nextInt(KEYS);
            return write(
                    from,
                    from + (random.nextInt(4) == 0 ? random.nextInt(KEYS / 3) : random.nextInt(30)),
                    random.nextInt(1000));
        }
        if (choice < 97) {
            String sql = control();
            client.run(sql);
            return sql;
        }
        stop();
        rows = marks.isEmpty() ? rows : marks.getFirst();
        marks.clear();
        start(folder);
        verifyStorage();
        return "restart";
    }

    private String control() {
        int choice = random.nextInt(5);
        if (random.nextInt(8) == 0) {
            return "SELECT alter_distributed_table('item', shard_count => "
                    + random.nextInt(1, 4)
                    + ")";
        }
        if (marks.isEmpty() && choice < 2) {
            return "VACUUM item";
        }
        if (marks.isEmpty() || choice == 0) {
            marks.add(new TreeMap<>(rows));
            return marks.size() == 1 ? "BEGIN" : "SAVEPOINT mark";
        }
        if (choice <= 2 && marks.size() > 1) {
            rows = marks.removeLast();
            return "ROLLBACK TO mark; RELEASE mark";
        }
        rows = choice == 1 ? marks.getFirst() : rows;
        marks.clear();
        return choice == 1 ? "ROLLBACK" : "COMMIT";
    }

    private String write(int from, int to, int amount) {
        NavigableMap<Integer, Integer> range = rows.subMap(from, true, to, true);
        String where = " WHERE id BETWEEN " + from + " AND " + to;
        String insert =
                "INSERT INTO item SELECT i, (i + "
                        + amount
                        + ") % 1000 FROM generate_series("
                        + from
                        + ", "
                        + to
                        + ") i";
        return switch (random.nextInt(6)) {
            case 0, 1 ->
                    expect(
                            insert,
                            range.isEmpty(),
                            () ->
                                    IntStream.rangeClosed(from, to)
                                            .forEach(id -> rows.put(id, (id + amount) % 1000)));
            case 2 ->
                    expect(
                            insert + " ON CONFLICT (id) DO UPDATE SET amount = item.amount + 1",
                            true,
                            () ->
                                    IntStream.rangeClosed(from, to)
                                            .forEach(
                                                    id ->
                                                            rows.merge(
                                                                    id,
                                                                    (id + amount) % 1000,
                                                                    (old, _) -> old + 1)));
            case 3 ->
                    expect(
                            "UPDATE item SET amount = (amount + " + amount + ") % 1000" + where,
                            true,
                            () -> range.replaceAll((_, old) -> (old + amount) % 1000));
            case 4 ->
                    expect(
                            "DELETE FROM item" + where + " AND id % 7 <> 0",
                            true,
                            () -> range.keySet().removeIf(id -> id % 7 != 0));
            default -> {
                int shift = to - from + 1 + amount;
                Map<Integer, Integer> moved =
                        range.entrySet().stream()
                                .collect(
                                        Collectors.toMap(
                                                row -> row.getKey() + shift, Map.Entry::getValue));
                yield expect(
                        "UPDATE item SET id = id + " + shift + where,
                        moved.keySet().stream().noneMatch(rows::containsKey),
                        () -> {
                            range.clear();
                            rows.putAll(moved);
                        });
            }
        };
    }

    /// Runs a write, which either succeeds with an effect or finds a duplicate key and has none.
    private String expect(String sql, boolean succeeds, Runnable effect) {
        if (succeeds) {
            client.run(sql);
            effect.run();
        } else if (marks.isEmpty()) {
            assertThat(client.attempt(sql)).as(sql).isEqualTo("ERROR 23505");
        } else {
            client.run("SAVEPOINT guard");
            assertThat(client.attempt(sql)).as(sql).isEqualTo("ERROR 23505");
            client.run("ROLLBACK TO guard", "RELEASE guard");
        }
        return sql;
    }

    /// By a scan, and through each index.
    private void compareAfter(String step) {
        long checksum =
                rows.entrySet().stream()
                        .mapToLong(row -> (long) row.getKey() * (row.getValue() + 1))
                        .sum();
        assertThat(
                        client.run(
                                "SELECT count(*), coalesce(sum(id::bigint * (amount + 1)), 0) FROM item"))
                .as(step)
                .isEqualTo(rows.size() + "|" + checksum);
        int id = Objects.requireNonNullElse(rows.ceilingKey(random.nextInt(KEYS)), 0);
        assertThat(client.run("SELECT amount FROM item WHERE id = " + id))
                .as(step)
                .isEqualTo(Objects.toString(rows.get(id), ""));
        int amount = rows.getOrDefault(id, 0);
        assertThat(client.run("SELECT id FROM item WHERE amount = " + amount + " ORDER BY id"))
                .as(step)
                .isEqualTo(
                        rows.entrySet().stream()
                                .filter(row -> row.getValue() == amount)
                                .map(row -> row.getKey().toString())
                                .collect(Collectors.joining(" / ")));
    }
}

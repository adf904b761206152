package io.coppice.regress.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Small tables full of nulls and duplicates, each stored in a way of its own.
final class Tables {
    static final List<String> NAMES = List.of("t1", "t2", "t3", "t4");
    static final List<TypedExpression> COLUMNS =
            List.of(
                    new TypedExpression("id", ValueKind.INTEGER),
                    new TypedExpression("k", ValueKind.INTEGER),
                    new TypedExpression("n", ValueKind.INTEGER),
                    new TypedExpression("d", ValueKind.DECIMAL),
                    new TypedExpression("s", ValueKind.TEXT),
                    new TypedExpression("b", ValueKind.BOOLEAN),
                    new TypedExpression("f", ValueKind.FLOAT),
                    new TypedExpression("t", ValueKind.DATE));
    private static final int MAX_ROWS = 14;

    /// @param everywhere false for a statement that only chooses how Coppice stores the rows
    record Step(String sql, boolean everywhere) {}

    private final SeededRandom random;
    private final List<Step> steps = new ArrayList<>();

    private Tables(SeededRandom random) {
        this.random = random;
    }

    static List<Step> steps(SeededRandom random) {
        Tables tables = new Tables(random);
        for (String table : NAMES) {
            boolean partitioned = tables.create(table);
            tables.fill(table, tables.distribute(table, partitioned));
        }
        return tables.steps;
    }

    /// Returns whether it is partitioned.
    private boolean create(String table) {
        run("DROP TABLE IF EXISTS " + table);
        String create =
                "CREATE TABLE %s (id int NOT NULL, k %s, n int, d numeric(12,2), s %s, b boolean, f float8, t date)"
                        .formatted(
                                table,
                                random.oneOf("int", "bigint", "smallint"),
                                random.oneOf("text", "text", "varchar(8)"));
        switch (random.below(8)) {
            case 0 ->
                    partition(
                            table,
                            create + " PARTITION BY RANGE (n)",
                            "FROM (MINVALUE) TO (1)",
                            "FROM (1) TO (3)",
                            "FROM (4) TO (7)");
            case 1 ->
                    partition(
                            table,
                            create + " PARTITION BY LIST (s)",
                            "IN ('a', 'ab')",
                            "IN ('', NULL)");
            case 2 ->
                    partition(
                            table,
                            create + " PARTITION BY RANGE (t, k)",
                            "FROM ('2024-01-01', 2) TO ('2024-01-03', 3)",
                            "FROM ('2024-02-29', MINVALUE) TO (MAXVALUE, MAXVALUE)");
            default -> {
                run(create);
                layOut(table);
                indexJoinKeys(table);
                return false;
            }
        }
        indexJoinKeys(table);
        return true;
    }

    private void indexJoinKeys(String table) {
        for (String keys : List.of("id", "k", "n, k", "s", "d", "t DESC")) {
            if (random.chance(50)) {
                store("CREATE INDEX ON %s (%s)".formatted(table, keys));
            }
        }
    }

    private void partition(String table, String create, String... bounds) {
        run(create);
        for (int i = 0; i < bounds.length; i++) {
            run(
                    "CREATE TABLE %s_%d PARTITION OF %s FOR VALUES %s"
                            .formatted(table, i, table, bounds[i]));
        }
        run("CREATE TABLE %s_rest PARTITION OF %s DEFAULT".formatted(table, table));
    }

    private void layOut(String table) {
        if (random.chance(35)) {
            store(
                    "CREATE INDEX ON "
                            + table
                            + random.oneOf(
                                    " (n)",
                                    " (k, n)",
                                    " (s DESC)",
                                    " (f)",
                                    " (t, d)",
                                    " (n) WHERE b",
                                    " USING bloom (n)"));
        }
        if (random.chance(15)) {
            store(
                    "ALTER TABLE "
                            + table
                            + " SET (sort_by = '"
                            + random.oneOf("n", "s, d", "f")
                            + "')");
        }
        if (random.chance(15)) {
            store(
                    "CREATE PROJECTION %s_by_n ON %s (id, k, n, s) ORDER BY (n)"
                            .formatted(table, table));
        }
    }

    /// Returns the distribution column, or a word that is no column's name.
    private String distribute(String table, boolean partitioned) {
        String key =
                random.oneOf(
                        "id",
                        "id",
                        "id",
                        "k",
                        "k",
                        "k",
                        "s",
                        "d",
                        "t",
                        "reference",
                        "reference",
                        "none");
        if (key.equals("reference") && !partitioned) {
            store("SELECT create_reference_table('" + table + "')");
        } else if (!key.equals("none") && !key.equals("reference")) {
            String hash =
                    key.equals("id") || key.equals("k")
                            ? random.oneOf("murmur", "modulo", "hashcode", "bytearray")
                            : "default";
            String options =
                    random.oneOf(
                            "", "", "", ", shard_count => 3", ", hash_function => '" + hash + "'");
            store("SELECT create_distributed_table('%s', '%s'%s)".formatted(table, key, options));
        }
        return key;
    }

    private void fill(String table, String key) {
        int count = random.chance(7) ? 0 : 4 + random.below(MAX_ROWS - 3);
        int flushedAt = random.below(2 * MAX_ROWS);
        for (int id = 0; id < count; id++) {
            String values =
                    COLUMNS.stream()
                            .skip(1)
                            .map(column -> literalFor(column, key))
                            .collect(Collectors.joining(", "));
            run("INSERT INTO " + table + " VALUES (" + id + ", " + values + ")");
            if (id == Math.min(flushedAt, count - 1) && flushedAt < MAX_ROWS) {
                store("VACUUM ANALYZE " + table);
            }
        }
        if (random.chance(30)) {
            run("DELETE FROM " + table + " WHERE id = " + random.below(MAX_ROWS));
            run("UPDATE " + table + " SET n = n + 1 WHERE id % 4 = " + random.below(4));
        }
    }

    private String literalFor(TypedExpression column, String key) {
        return column.kind().literal(random, column.sql().equals(key) ? 0 : 25);
    }

    private void run(String sql) {
        steps.add(new Step(sql, true));
    }

    private void store(String sql) {
        steps.add(new Step(sql, false));
    }
}

package io.coppice.regress.random;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// Small tables full of nulls and duplicates, each stored in a way of its own.
final class Tables {
    static final List<String> NAMES = List.of("t1", "t2", "t3", "t4");
    static final List<Term> COLUMNS =
            List.of(
                    new Term("id", Kind.INTEGER),
                    new Term("k", Kind.INTEGER),
                    new Term("n", Kind.INTEGER),
                    new Term("d", Kind.DECIMAL),
                    new Term("s", Kind.TEXT),
                    new Term("b", Kind.BOOLEAN));

    private static final int MAX_ROWS = 14;

    /// @param everywhere false for a statement that only chooses how Coppice stores the rows
    record Step(String sql, boolean everywhere) {}

    private Tables() {}

    static List<Step> steps(Dice dice) {
        List<Step> steps = new ArrayList<>();
        for (String table : NAMES) {
            steps.add(new Step("DROP TABLE IF EXISTS " + table, true));
            steps.add(
                    new Step(
                            "CREATE TABLE "
                                    + table
                                    + " (id int NOT NULL, k "
                                    + dice.oneOf("int", "bigint")
                                    + ", n int, d numeric(12,2), s text, b boolean)",
                            true));
            String key = dice.oneOf("id", "id", "id", "k", "k", "s", "reference", "none");
            if (!key.equals("none")) {
                steps.add(
                        new Step(
                                key.equals("reference")
                                        ? "SELECT create_reference_table('" + table + "')"
                                        : "SELECT create_distributed_table('"
                                                + table
                                                + "', '"
                                                + key
                                                + "'"
                                                + (dice.chance(20) ? ", shard_count => 3)" : ")"),
                                false));
            }
            if (dice.chance(30)) {
                steps.add(
                        new Step(
                                "CREATE INDEX ON "
                                        + table
                                        + dice.oneOf(
                                                " (n)", " (k, n)", " (s DESC)", " USING bloom (n)"),
                                false));
            }
            int count = dice.chance(7) ? 0 : 4 + dice.below(MAX_ROWS - 3);
            int flushedAt = dice.below(2 * MAX_ROWS);
            for (int id = 0; id < count; id++) {
                String values =
                        COLUMNS.stream()
                                .skip(1)
                                .map(
                                        column ->
                                                column.kind()
                                                        .literal(
                                                                dice,
                                                                column.sql().equals(key) ? 0 : 25))
                                .collect(Collectors.joining(", "));
                steps.add(
                        new Step(
                                "INSERT INTO " + table + " VALUES (" + id + ", " + values + ")",
                                true));
                if (id == Math.min(flushedAt, count - 1) && flushedAt < MAX_ROWS) {
                    steps.add(new Step("VACUUM ANALYZE " + table, false));
                }
            }
        }
        return steps;
    }
}

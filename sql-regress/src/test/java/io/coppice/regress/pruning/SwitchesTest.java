package io.coppice.regress.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.transport.Transport;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/// A switch may change a query's speed, and never its rows.
@Tag("cluster")
class SwitchesTest {
    private static final List<String> SWITCHES =
            List.of(
                    "shard_pruning",
                    "chunk_pruning",
                    "top_k_pruning",
                    "join_pruning",
                    "lookup_joins",
                    "projections");
    private static final String PREFIX = "a prefix that is longer than any bound that is kept ";
    private static final List<String> TEXTS =
            List.of("", "a", "é", "\uFFFD", "\uD83D\uDE00", PREFIX);
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");
    private static final int ROWS = 100_000;

    private static PrunedTables tables;

    /// Most columns drift with `id`, so that chunks differ; `band` says where the odd values lie.
    @BeforeContainer
    static void load() throws Exception {
        tables =
                new PrunedTables(
                        Transport.Mode.DIRECT,
                        "CREATE TABLE t (id int, k int, n int, f float8, d numeric, s text, j jsonb)",
                        "SELECT create_distributed_table('t', 'k')",
                        "CREATE INDEX ON t USING bloom (d)",
                        "CREATE INDEX ON t (s)",
                        "CREATE PROJECTION by_d ON t (id, k, n, d) ORDER BY (d)",
                        """
                        INSERT INTO t
                        SELECT id, id %% 40,
                               CASE WHEN band <> 2 AND id %% 9 > 0 OR band = 0 THEN id / 100 END,
                               CASE WHEN band = 1 AND id %% 7 = 0 THEN 'NaN'
                                    WHEN band = 0 THEN '-0' ELSE (id / 100)::float8 END,
                               id * 31 %% 1000 / 4.0,
                               (ARRAY['%s'])[band + 1] || id / 100,
                               CASE WHEN band = 4 AND id %% 5 = 0 THEN '{"v": "12"}'
                                    WHEN id %% 11 = 0 THEN '{"v": null}'
                                    ELSE jsonb_build_object('v', id / 100) END
                        FROM (SELECT id, id / 17000 AS band FROM generate_series(1, %d) id) ids"""
                                .formatted(String.join("','", TEXTS), ROWS),
                        "CREATE TABLE few (n int, s text)",
                        "SELECT create_distributed_table('few', 's')",
                        "INSERT INTO few SELECT n, s FROM t WHERE id % 9000 = 1",
                        "VACUUM ANALYZE t, few",
                        "DELETE FROM t WHERE id < 300 OR id > 99800",
                        "UPDATE t SET n = 5000 - n, d = -d, s = 'z' || s WHERE id % 4001 = 0");
    }

    @AfterContainer
    static void stop() throws Exception {
        tables.close();
    }

    @Property(tries = 150, seed = "1")
    void everySwitchLeavesTheRowsAlone(@ForAll long seed) throws SQLException {
        Random random = new Random(seed);
        String query = query(random);

        List<String> expected = with(_ -> false, query);

        assertThat(with(_ -> true, query)).as(query).isEqualTo(expected);
        assertThat(with(_ -> random.nextBoolean(), query)).as(query).isEqualTo(expected);
    }

    private static List<String> with(Predicate<String> enabled, String query) throws SQLException {
        for (String name : SWITCHES) {
            tables.run("SET coppice.enable_" + name + " = " + enabled.test(name));
        }
        return tables.run(query);
    }

    private static String query(Random random) {
        String where = " WHERE " + condition(random, random.nextInt(3));
        String key =
                pick(random, List.of("t.n", "f + 0", "f", "d", "t.s", "j->>'v'", "(j->>'v')::int"));
        String order =
                pick(random, List.of("", " DESC"))
                        + pick(random, List.of("", " NULLS FIRST", " NULLS LAST"));
        int limit = 1 + random.nextInt(30);
        return switch (random.nextInt(6)) {
            case 0 -> "SELECT count(*), count(n), min(n), max(f), min(d), max(s) FROM t" + where;
            case 1 -> "SELECT count(*), sum(id) FROM t" + where;
            case 2 ->
                    "SELECT id FROM t%s ORDER BY %s%s, id LIMIT %d"
                            .formatted(where, key, order, limit);
            case 3 ->
                    "SELECT %s, count(*), count(DISTINCT d) FROM t%s GROUP BY 1 ORDER BY 1%s LIMIT %d"
                            .formatted(key, where, order, limit);
            case 4 ->
                    "SELECT count(*), sum(id) FROM t JOIN few USING (%s)%s"
                            .formatted(pick(random, List.of("n", "s")), where);
            default ->
                    "SELECT id FROM t %s JOIN few USING (n)%s ORDER BY %s%s, id LIMIT %d"
                            .formatted(
                                    pick(random, List.of("", "LEFT", "RIGHT")),
                                    where,
                                    key,
                                    order,
                                    limit);
        };
    }

    private static String condition(Random random, int depth) {
        if (depth > 0) {
            return "%s(%s %s %s)"
                    .formatted(
                            random.nextInt(4) == 0 ? "NOT " : "",
                            condition(random, depth - 1),
                            pick(random, List.of("AND", "OR")),
                            condition(random, depth - 1));
        }
        String operator = " " + pick(random, OPERATORS) + " ";
        int number = random.nextInt(ROWS / 100);
        return switch (random.nextInt(10)) {
            case 0 -> "t.n" + operator + number;
            case 1 -> "t.n" + operator + number + ".5";
            case 2 -> "f" + operator + pick(random, List.of("'NaN'", "0", "'-0'", "" + number));
            case 3 -> "d" + operator + number / 4.0;
            case 4 -> "t.s" + operator + "'" + pick(random, TEXTS) + number + "'";
            case 5 -> "t.s LIKE '" + pick(random, TEXTS) + number / 100 + "%'";
            case 6 -> pick(random, List.of("t.n", "j->>'v'")) + " IS NULL";
            case 7 -> "(j->>'v')::numeric" + operator + number;
            case 8 -> "k BETWEEN " + number % 40 + " AND " + (number % 40 + random.nextInt(3));
            default ->
                    pick(random, List.of("k", "d", "t.n")) + " IN (" + number % 40 + ", 7, NULL)";
        };
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

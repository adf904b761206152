package io.coppice.regress.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.collect.Lists;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Random rollups give the same rows with projections on and off, in every snapshot, under random writes.
/// `-Dseed=N -Drounds=N` searches further.
@Timeout(900)
class RollupModelTest extends TwoClients {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROUNDS = Integer.getInteger("rounds", 15);
    private static final int ROWS = 70_000;
    private static final List<String> KEYS =
            List.of(
                    "site",
                    "kind",
                    "site % 2",
                    "coalesce(kind, 7)",
                    "at::date",
                    "date_trunc('day', at)",
                    "date_trunc('week', at)",
                    "date_trunc('month', at)",
                    "extract(dow FROM at)",
                    "date_bin('2 days', at, '2026-01-02')",
                    "date_trunc('hour', at)");
    private static final List<String> AGGREGATES =
            List.of(
                    "count(*)",
                    "count(millis)",
                    "count(kind)",
                    "count(id)",
                    "count(at)",
                    "sum(millis)",
                    "avg(millis)",
                    "sum(price)",
                    "trim_scale(min(price))",
                    "max(millis)",
                    "max(site)",
                    "count(DISTINCT kind)",
                    "var_pop(millis)",
                    "bit_xor(id)",
                    "approx_count_distinct(millis)",
                    "count(*) FILTER (WHERE millis > 50)",
                    "sum(millis) FILTER (WHERE kind = 1)");
    private static final List<String> SOURCES =
            List.of(
                    "entry",
                    "entry",
                    "entry JOIN label ON code = site",
                    "label JOIN entry ON code = kind",
                    "entry LEFT JOIN label ON code = site",
                    "(SELECT * FROM entry WHERE kind IN (SELECT code FROM label)) e",
                    "(SELECT * FROM entry WHERE site NOT IN (SELECT code FROM label)) e");

    private final Random random = new Random(SEED);
    private int rows;
    private int served;

    @Override
    boolean acrossGroups() {
        return true;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProjectionChangesNoAnswer(boolean partitioned) {
        create(partitioned);
        served = 0;
        for (int round = 0; round < ROUNDS; round++) {
            if (random.nextInt(6) == 0) {
                two.run("ROLLBACK", "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1 FROM label");
            }
            one.run("BEGIN", write(), "SAVEPOINT s", write());
            if (random.nextBoolean()) {
                one.run("ROLLBACK TO s");
            }
            compare(one);
            one.run(random.nextInt(3) == 0 ? "ROLLBACK" : "COMMIT");
            if (random.nextInt(5) == 0) {
                one.run("VACUUM entry");
            }
            compare(one);
            compare(two);
        }
        assertThat(served)
                .as("queries of which a projection answered chunks")
                .isGreaterThan(ROUNDS);
    }

    private void create(boolean partitioned) {
        one.run(
                "DROP TABLE IF EXISTS label",
                "CREATE TABLE label (code int, name text)",
                "SELECT create_reference_table('label')",
                "INSERT INTO label VALUES (1, 'a'), (1, 'b'), (2, 'a')",
                "CREATE TABLE entry (id int NOT NULL, site int, kind int, at timestamp, millis int, price numeric)"
                        + (partitioned ? " PARTITION BY RANGE (at)" : ""));
        spread("entry", "site");
        one.run(
                """
                CREATE PROJECTION by_time ON entry (sum(millis), max(millis), avg(price), min(price), var_pop(millis), bit_xor(id),
                    approx_count_distinct(millis), count(*) FILTER (WHERE millis > 50))
                GROUP BY (site, kind, date_trunc('%s', at))"""
                        .formatted(partitioned ? "hour" : "day"));
        if (partitioned) {
            one.run(
                    "CREATE TABLE entry_old PARTITION OF entry FOR VALUES FROM (MINVALUE) TO ('2026-02-03 10:30')",
                    "CREATE TABLE entry_new (price numeric, millis int, at timestamp, kind int, site int, id int NOT NULL)");
            spread("entry_new", "site");
            one.run("ALTER TABLE entry ATTACH PARTITION entry_new DEFAULT");
        }
        rows = 0;
        one.run(insert(ROWS), "VACUUM entry");
    }

    private String insert(int count) {
        rows += count;
        return """
            INSERT INTO entry
            SELECT n, n %% 4, nullif(n %% 3, 2), timestamp '2026-01-25' + n * interval '20 seconds', nullif(n %% 97, 5), (n %% 50) / 4.0
            FROM generate_series(%d, %d) n"""
                .formatted(rows - count + 1, rows);
    }

    private String write() {
        int id = random.nextInt(rows);
        String some = " WHERE id BETWEEN %d AND %d".formatted(id, id + pick(List.of(0, 0, 2, 300)));
        return switch (random.nextInt(8)) {
            case 0 -> insert(pick(List.of(3000, 17_000)));
            case 1, 2 -> insert(1 + random.nextInt(30));
            case 3 -> "DELETE FROM entry" + some;
            case 4 -> "UPDATE entry SET millis = millis + 100, price = price * 1.0" + some;
            case 5 -> "UPDATE entry SET at = at + interval '3 days', site = (site + 1) % 4" + some;
            case 6 ->
                    "INSERT INTO entry (id, site, at) VALUES (0, 1, %s)"
                            .formatted(pick(List.of("NULL", "'infinity'", "'-infinity'")));
            default -> "SELECT 1";
        };
    }

    private void compare(Client client) {
        String query = query();
        String plan = client.run("EXPLAIN ANALYZE " + query);
        served +=
                plan.matches("(?s).*Projection: by_time.*Total Chunks: [^/]* answered=[1-9].*")
                        ? 1
                        : 0;
        String answer = client.run(query);
        String fromRows = client.run("SET coppice.enable_projections = off", query);
        client.run("RESET coppice.enable_projections");
        assertThat(answer).as("%s, with seed %d", query, SEED).isEqualTo(fromRows);
    }

    private String query() {
        String source = pick(SOURCES);
        List<String> keys =
                some(
                        source.endsWith(") e") || source.equals("entry")
                                ? KEYS
                                : Lists.append(KEYS, "name"),
                        random.nextInt(3));
        List<String> terms = Lists.generate(random.nextInt(3), _ -> term());
        String grouping = String.join(", ", keys);
        return "SELECT "
                + String.join(", ", Lists.concat(keys, some(AGGREGATES, 1 + random.nextInt(3))))
                + " FROM "
                + source
                + (terms.isEmpty() ? "" : " WHERE " + String.join(" AND ", terms))
                + (keys.isEmpty() ? "" : " GROUP BY " + grouping)
                + (random.nextInt(5) == 0 ? " HAVING count(*) > 50" : "")
                + (keys.isEmpty() ? "" : " ORDER BY " + grouping);
    }

    private String term() {
        String time =
                "'2026-02-%02d %s'"
                        .formatted(
                                1 + random.nextInt(9),
                                pick(
                                        List.of(
                                                "00:00",
                                                "00:00",
                                                "07:00",
                                                "10:30:20",
                                                "23:59:59.999999")));
        return switch (random.nextInt(8)) {
            case 0 -> "site = " + random.nextInt(5);
            case 1 -> "(kind IS NULL OR site < 2)";
            case 2 -> "at::date <> " + time;
            case 3 -> pick(List.of("millis > 5", "at IS NOT NULL"));
            default ->
                    "at "
                            + pick(List.of("<", "<=", ">", ">="))
                            + " "
                            + (random.nextInt(9) == 0
                                    ? pick(List.of("'infinity'", "'-infinity'"))
                                    : time);
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private List<String> some(List<String> choices, int count) {
        return Stream.generate(() -> pick(choices)).limit(count).distinct().toList();
    }
}

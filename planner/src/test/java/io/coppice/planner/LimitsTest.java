package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.PlanNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
    private final ShopCatalog shop = new ShopCatalog();

    private static String nest(String form, int levels, String innermost) {
        String text = innermost;
        for (int level = 0; level < levels; level++) {
            text = form.replace("#", Integer.toString(level)).replace("@", text);
        }
        return text;
    }

    private static String repeat(int times, String separator, IntFunction<String> item) {
        return IntStream.range(0, times).mapToObj(item).collect(Collectors.joining(separator));
    }

    /// On a stack as large as a session's.
    private DistributedPlan plan(String sql) {
        return CompletableFuture.supplyAsync(
                        () ->
                                Planner.plan(
                                                ShopCatalog.parse(sql).node(),
                                                List.of(),
                                                shop.context())
                                        .plan(),
                        task -> Thread.ofPlatform().stackSize(16 << 20).start(task))
                .join();
    }

    static Stream<Arguments> tooComplex() {
        return Stream.of(
                Arguments.of(
                        Named.of(
                                "a chain of operators",
                                "SELECT " + repeat(50_000, "+", _ -> "id") + " FROM memo"),
                        "nested too deeply"),
                Arguments.of(
                        Named.of("a chain of casts", "SELECT 1" + "::int".repeat(50_000)),
                        "nested too deeply"),
                Arguments.of(
                        Named.of(
                                "a chain of joins",
                                "SELECT 1 FROM " + repeat(2000, " CROSS JOIN ", i -> "memo m" + i)),
                        "nested too deeply"),
                Arguments.of(
                        Named.of(
                                "an operand that doubles",
                                "SELECT " + nest("nullif(@, #)", 60, "id") + " FROM memo"),
                        "too large"),
                Arguments.of(
                        Named.of(
                                "a query that doubles",
                                "WITH c0 AS (TABLE memo), "
                                        + repeat(
                                                40,
                                                ", ",
                                                i ->
                                                        "c%d AS NOT MATERIALIZED (TABLE c%d UNION ALL TABLE c%d)"
                                                                .formatted(i + 1, i, i))
                                        + " TABLE c40"),
                        "too many queries"),
                Arguments.of(
                        Named.of(
                                "nested queries that only claim to recur",
                                nest(
                                        "WITH RECURSIVE r AS (SELECT 1 UNION (@)) TABLE r",
                                        40,
                                        "SELECT 2")),
                        "too many queries"));
    }

    @ParameterizedTest
    @MethodSource("tooComplex")
    void aStatementPastALimitIsRefusedByName(String sql, String message) {
        assertThatThrownBy(() -> plan(sql))
                .cause()
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.state())
                                        .isEqualTo(SqlState.STATEMENT_TOO_COMPLEX));
    }

    @Test
    void aListOfColumnsOrKeysIsBounded() {
        String many = repeat(2000, ", ", i -> "id + " + i);
        for (String sql :
                List.of(
                        "SELECT 1 FROM (SELECT " + many + " FROM memo)",
                        "SELECT 1 FROM memo ORDER BY " + many,
                        "SELECT 1 FROM memo GROUP BY " + many)) {
            assertThatThrownBy(() -> plan(sql)).hasMessageContaining("at most 1664 entries");
        }
    }

    @Test
    void aLongListStaysOneTerm() {
        PlanNode.Scan scan =
                (PlanNode.Scan)
                        plan("SELECT units FROM line WHERE product IN ("
                                        + repeat(100_000, ",", Integer::toString)
                                        + ")")
                                .fragments()
                                .getFirst()
                                .root();
        assertThat(scan.filter().children()).hasSize(100_001);
    }

    @Test
    void aLongUnionIsOneNode() {
        assertThat(plan(repeat(2000, " UNION ALL ", i -> "SELECT " + i)).result().root().inputs())
                .hasSize(2000);
    }

    @Test
    void aConditionDoesNotDoubleAtEachLevelThatItPasses() {
        assertThat(
                        shop.plan(
                                "SELECT * FROM "
                                        + nest("(SELECT id + id AS id FROM @) s", 40, "memo")
                                        + " WHERE id = 0"))
                .contains("Filter", "Scan memo(id)\n");
    }

    @Test
    void sixtyFourTablesAreJoinedWithoutACrossJoin() {
        String tables =
                IntStream.range(0, 64)
                        .mapToObj(i -> "product p" + i * 27 % 64)
                        .collect(Collectors.joining(", "));
        String chain =
                IntStream.range(1, 64)
                        .mapToObj(i -> "p" + i + ".id = p" + (i - 1) + ".kind")
                        .collect(Collectors.joining(" AND "));
        assertThat(
                        shop.plan("SELECT count(*) FROM " + tables + " WHERE " + chain)
                                .lines()
                                .map(String::strip))
                .filteredOn(line -> line.startsWith("Join"))
                .hasSize(63)
                .allMatch(line -> line.startsWith("Join INNER on "));
    }
}

package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
    private final ShopCatalog shop = new ShopCatalog();
    private final Planner planner = new Planner(() -> 0);

    private PlannedStatement plan(String sql) {
        return planner.plan(ShopCatalog.parse(sql), List.of(), List.of(), shop.context());
    }

    private PlannedStatement plan(String sql, SqlType type, Object... values) {
        List<SqlType> types = Collections.nCopies(values.length, type);
        return planner.plan(ShopCatalog.parse(sql), types, List.of(values), shop.context());
    }

    @Test
    void aRangeIsPlannedForItsWidth() {
        String range = "SELECT sum(total) FROM orders WHERE id BETWEEN $1 AND $2";
        PlannedStatement narrow = plan(range, SqlType.INT4, 1000L, 1099L);
        PlannedStatement wide = plan(range, SqlType.INT4, 1L, 900_000L);
        assertThat(PlanOutline.of(narrow.plan())).contains("using orders_pkey");
        assertThat(PlanOutline.of(wide.plan())).doesNotContain("using");
        assertThat(plan(range, SqlType.INT4, 70_000L, 70_105L)).isSameAs(narrow);
        assertThat(plan(range, SqlType.INT4, 5L, 950_000L)).isSameAs(wide);
    }

    @Test
    void anArrayIsPlannedForItsLength() {
        String among = "SELECT total FROM orders WHERE id = ANY ($1)";
        IntFunction<String> planFor =
                length -> {
                    SqlArray ids = SqlArray.of(SqlType.INT4, Lists.generate(length, i -> (long) i));
                    return PlanOutline.of(plan(among, SqlType.arrayOf(SqlType.INT4), ids).plan());
                };
        assertThat(planFor.apply(3)).contains("using orders_pkey");
        assertThat(planFor.apply(50_000)).doesNotContain("using");
    }

    @Test
    void aPartialIndexServesOnlyTheValuesThatItHolds() {
        String first = "SELECT id FROM orders WHERE note = $1 ORDER BY id LIMIT 1";
        assertThat(PlanOutline.of(plan(first, SqlType.TEXT, Bytes.of("open")).plan()))
                .contains("using open_orders");
        assertThat(PlanOutline.of(plan(first, SqlType.TEXT, Bytes.of("paid")).plan()))
                .contains("using orders_pkey");
    }

    @Test
    void valuesThatDecideNothingShareOnePlan() {
        for (String condition : List.of("id = $1", "id = 5 AND total < $1")) {
            String query = "SELECT day FROM orders WHERE " + condition;
            assertThat(plan(query, SqlType.INT4, 1L)).isSameAs(plan(query, SqlType.INT4, 999L));
        }
    }

    @Test
    void aPlanLastsUntilTheCatalogASettingOrTheStatisticsChange() {
        String join = "SELECT 1 FROM orders o JOIN customer c ON c.id = customer";
        for (Runnable change :
                List.<Runnable>of(
                        shop::changeCatalog,
                        () -> shop.set("coppice.enable_shard_pruning", "off"),
                        () -> shop.resize("customer", 5))) {
            PlannedStatement before = plan(join);
            assertThat(plan(join)).isSameAs(before);
            change.run();
            assertThat(plan(join)).isNotSameAs(before);
        }
    }

    @Test
    void aLiteralThatReadsTheClockIsNeverKept() {
        String query = "SELECT 1 FROM orders WHERE day > 'yesterday'";
        assertThat(plan(query)).isNotSameAs(plan(query));
    }

    @Test
    void warmingUpPlansItsStatements() {
        assertThatCode(Planner::warmUp).doesNotThrowAnyException();
    }
}

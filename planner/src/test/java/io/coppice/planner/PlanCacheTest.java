package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
    private final ShopCatalog shop = new ShopCatalog();
    private final Planner planner = new Planner(() -> 0);

    private PlannedStatement plan(String sql) {
        return planner.plan(ShopCatalog.parse(sql), List.of(), shop.context());
    }

    @Test
    void simpleStatementsShareAPlanAndKeepTheirOwnValues() {
        PlannedStatement first =
                plan("UPDATE orders SET total = total + 5, note = 'a' WHERE id = 1");
        PlannedStatement second =
                plan("UPDATE orders SET total = total + 70, note = 'it''s' WHERE id = 22");

        assertThat(second.plan()).isSameAs(first.plan());
        assertThat(second.description().parameterTypes()).isEmpty();
        assertThat(second.parameters(List.of()))
                .extracting(Expr.Constant::value)
                .containsExactly(70L, Bytes.of("it's"), 22L);
    }

    @Test
    void literalsThatShapeAPlanAreNotLifted() {
        assertThat(plan("SELECT 1, id FROM orders WHERE id > 5 ORDER BY 2 LIMIT 3").literals())
                .isEmpty();
        assertThat(plan("SELECT id FROM orders WHERE id = 5000000000").plan())
                .isNotSameAs(plan("SELECT id FROM orders WHERE id = 5").plan());
    }

    @Test
    void aBadLiteralIsReportedAtItsPlaceThoughItsPlanIsKnown() {
        plan("SELECT 1 FROM orders WHERE day = '2001-01-01'");
        assertThatExceptionOfType(SqlError.class)
                .isThrownBy(() -> plan("SELECT 1 FROM orders WHERE day = 'soon'"))
                .satisfies(
                        error ->
                                assertThat(error.report().fields())
                                        .containsEntry(SqlError.Field.POSITION, "34"));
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

package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.Expr;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedPlansTest {
    private final ShopCatalog shop = new ShopCatalog();
    private final Planner planner = new Planner(() -> 0);

    private PlannedStatement plan(String sql) {
        return planner.plan(ShopCatalog.parse(sql), List.of(), List.of(), shop.context());
    }

    /// Plans the statement with each value in turn in the place of `#`, and gives the last plan.
    private PlannedStatement planEach(String sql, Object... values) {
        return Lists.map(List.of(values), value -> plan(sql.replace("#", value.toString())))
                .getLast();
    }

    private static List<Object> valuesOf(PlannedStatement statement) {
        return Lists.map(statement.literals(), Expr.Constant::value);
    }

    @Test
    void statementsThatDifferInLiteralsShareAPlanAndKeepTheirOwnValues() {
        for (String sql :
                List.of(
                        "UPDATE orders SET total = total + #, note = 'n#' WHERE id = #",
                        "INSERT INTO orders VALUES (#, 1#, '2001-01-0#', #.5, 'n#')",
                        "DELETE FROM orders WHERE id = # OR id = 1#",
                        "SELECT id FROM orders WHERE customer = # AND note LIKE 'n#%' ORDER BY 1 LIMIT 5 OFFSET #",
                        "SELECT id FROM orders WHERE customer = 1 AND (day, id) > (DATE '2001-01-0#', #)",
                        "SELECT day, count(*) FROM orders WHERE customer = # GROUP BY 1 HAVING count(*) > #",
                        "SELECT (SELECT count(*) FROM orders WHERE customer = c.id) FROM customer c WHERE id = #",
                        "SELECT id FROM customer WHERE id = (SELECT customer FROM orders WHERE id = #)",
                        "WITH o AS (SELECT * FROM orders WHERE id BETWEEN # AND 1#) SELECT name FROM o JOIN customer c ON c.id = customer")) {
            PlannedStatement first = planEach(sql, 4, 5, 6);
            PlannedStatement second = planEach(sql, 7);

            assertThat(second.plan()).as(sql).isSameAs(first.plan());
            assertThat(second.description().parameterTypes()).isEmpty();
            assertThat(valuesOf(second)).as(sql).contains(7L).doesNotContain(6L);
        }
    }

    @Test
    void onlyWhatHasChangedIsLifted() {
        String sql = "SELECT 1 FROM orders WHERE note = 'open' AND id > # ORDER BY id LIMIT 1";
        assertThat(planEach(sql, 1, 2).literals()).isEmpty();
        PlannedStatement third = planEach(sql, 3);

        assertThat(valuesOf(third)).containsExactly(3L);
        assertThat(PlanOutline.of(third.plan())).contains("using open_orders");
        assertThat(planEach(sql.replace("open", "paid"), 3).literals()).isEmpty();
    }

    @Test
    void literalsThatChangeTogetherAreOneParameterUntilTheyPart() {
        String sql = "SELECT 1 FROM orders, line WHERE id = # AND order_id = #";
        assertThat(valuesOf(planEach(sql, 1, 2, 3))).containsExactly(3L);

        assertThat(plan("SELECT 1 FROM orders, line WHERE id = 4 AND order_id = 5").literals())
                .isEmpty();
    }

    @Test
    void listsOfSimilarLengthShareAPlanThatPrunesAndUsesTheIndex() {
        String sql = "SELECT total FROM orders WHERE id IN (#)";
        PlannedStatement five = planEach(sql, "1,2,3,4,5,6", "2,3,4,5,6,7,8", "5,4,3,2,1");

        assertThat(valuesOf(five)).containsExactly(5L, 4L, 3L, 2L, 1L, 1L, 1L, 1L);
        assertThat(PlanOutline.of(five.plan())).contains("from In(key, $1", "using orders_pkey");
        assertThat(planEach(sql, "1,2,3,4,5,6,7,8").plan()).isSameAs(five.plan());
        assertThat(planEach(sql, "1,2,3,4,NULL").literals()).isEmpty();
    }

    @Test
    void valuesThatDeserveAnotherPlanGetIt() {
        String range = "SELECT sum(total) FROM orders WHERE id < #";
        assertThat(PlanOutline.of(planEach(range, 5, 6, 7).plan())).contains("using orders_pkey");
        assertThat(PlanOutline.of(planEach(range, 900_000).plan())).doesNotContain("using");

        String first = "SELECT total FROM orders ORDER BY id LIMIT #";
        assertThat(PlanOutline.of(planEach(first, 20, 21, 22).plan()))
                .contains("using orders_pkey");
        assertThat(PlanOutline.of(planEach(first, 900_000).plan())).doesNotContain("using");

        String rare = "SELECT id FROM orders WHERE total < # ORDER BY id LIMIT 100";
        assertThat(PlanOutline.of(planEach(rare, 900, 901, 902).plan()))
                .contains("using orders_pkey");
        assertThat(PlanOutline.of(planEach(rare, 2).plan())).doesNotContain("using");
    }

    @Test
    void aPlanIsNotSharedWhereLiteralsGiveABetterOne() {
        PlannedStatement narrowed = planEach("SELECT 1 FROM orders WHERE id = #.0", 1, 2, 3, 4);

        assertThat(narrowed.literals()).isEmpty();
        assertThat(PlanOutline.of(narrowed.plan())).contains("using orders_pkey");
    }

    @Test
    void literalsThatAreMoreThanValuesStay() {
        for (String sql :
                List.of(
                        "SELECT id, customer, day, total FROM orders ORDER BY #",
                        "SELECT id / #, count(*) FROM orders GROUP BY id / #",
                        "SELECT id + 1, id + # FROM orders GROUP BY ROLLUP (id + 1), id",
                        "SELECT note::varchar(#) FROM orders",
                        "SELECT id FROM orders WHERE 4 = #")) {
            assertThat(planEach(sql, 1, 2, 3, 4).literals()).as(sql).isEmpty();
        }
        assertThat(
                        planEach("SELECT id FROM orders WHERE id = #", 1, 2, 3, 5_000_000_000L)
                                .literals())
                .isEmpty();
    }

    @Test
    void aBadLiteralIsReportedAtItsPlaceThoughItsPlanIsKnown() {
        String sql = "SELECT 1 FROM orders WHERE day = '#'";
        assertThat(planEach(sql, "2001-01-01", "2001-01-02", "2001-01-03").literals()).isNotEmpty();

        assertThatExceptionOfType(SqlError.class)
                .isThrownBy(() -> planEach(sql, "soon"))
                .satisfies(
                        error ->
                                assertThat(error.report().fields())
                                        .containsEntry(SqlError.Field.POSITION, "34"));
    }
}

package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.function.Volatility;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InliningTest {
    private final ShopCatalog shop = new ShopCatalog();

    InliningTest() {
        shop.function("twice", false, Volatility.VOLATILE, "SELECT n + n");
        shop.function("next", false, Volatility.IMMUTABLE, "SELECT n + 1");
        shop.function("four_times", false, Volatility.IMMUTABLE, "SELECT twice(twice(n))");
        shop.function(
                "region_of", false, Volatility.STABLE, "SELECT region FROM customer WHERE id = n");
        shop.function(
                "orders_of", true, Volatility.STABLE, "SELECT id FROM orders WHERE customer = n");
        shop.function(
                "region_now",
                false,
                Volatility.VOLATILE,
                "SELECT region FROM customer WHERE id = n");
        shop.function(
                "orders_now",
                true,
                Volatility.VOLATILE,
                "SELECT id FROM orders WHERE customer = n");
        shop.function("falsely_stable", false, Volatility.STABLE, "SELECT n * random()");
        shop.function("endless", false, Volatility.IMMUTABLE, "SELECT endless(n)");
        shop.function("two_steps", false, Volatility.STABLE, "SELECT 1; SELECT n");
        shop.function("broken", false, Volatility.STABLE, "SELECT nowhere");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
        SELECT twice(id) FROM orders | SELECT id + id FROM orders
        SELECT four_times(id) FROM orders | SELECT (id + id) + (id + id) FROM orders
        SELECT total FROM orders WHERE id = next(6) | SELECT total FROM orders WHERE id = 7
        SELECT next(random()::int) FROM orders | SELECT random()::int + 1 FROM orders
        SELECT region_of(7) | SELECT (SELECT region FROM customer WHERE id = 7 LIMIT 1)
        SELECT * FROM orders_of(7) o WHERE o = 3 | SELECT id FROM orders WHERE customer = 7 AND id = 3
        SELECT o FROM memo m, orders_of(m.id) o | SELECT o.id FROM memo m, LATERAL (SELECT id FROM orders WHERE customer = m.id) o
        """)
    void aCallIsPlannedAsItsBodyWrittenOut(String call, String writtenOut) {
        assertThat(plan(call)).isEqualTo(plan(writtenOut));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "region_now(1)",
                "* FROM orders_now(1)",
                "* FROM orders_of(random()::int)",
                "* FROM orders_of(1) WITH ORDINALITY",
                "endless(1)",
                "two_steps(1)",
                "broken(1)"
            })
    void aCallStaysWhereItsBodyWouldMeanSomethingElse(String call) {
        assertThat(plan("SELECT " + call)).containsOnlyOnce("call_routine");
    }

    @ParameterizedTest
    @ValueSource(strings = {"twice(random()::int)", "falsely_stable(1)"})
    void aCallHoldsAnExpressionThatCannotTakeItsPlace(String call) {
        assertThat(plan("SELECT " + call))
                .containsOnlyOnce("run_code_volatile")
                .doesNotContain("call_routine");
    }

    /// All of it, since an outline leaves out what is projected.
    private String plan(String sql) {
        return Planner.plan(ShopCatalog.parse(sql).node(), List.of(), shop.context())
                .plan()
                .toString();
    }
}

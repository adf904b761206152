package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.DistributedPlan;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowByRowWriteTest {
    private final ShopCatalog shop = new ShopCatalog();

    RowByRowWriteTest() {
        shop.function("memos", false, Volatility.VOLATILE, "SELECT count(*) FROM memo");
        shop.function(
                "memos_before", false, Volatility.STABLE, "SELECT 1; SELECT count(*) FROM memo");
        shop.function("customers", false, Volatility.VOLATILE, "SELECT count(*) FROM customer");
        shop.function("through", false, Volatility.STABLE, "SELECT 1; SELECT memos(n)");
        shop.function("endless", false, Volatility.VOLATILE, "SELECT endless(n)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO memo (id) VALUES (memos(1)), (memos(2))",
                "INSERT INTO memo (id) SELECT through(id) FROM customer",
                "DELETE FROM memo WHERE memos(id) > 1",
                "DELETE FROM memo RETURNING memos(id)"
            })
    void aWriteGoesRowByRowIfAVolatileFunctionReadsItsTable(String sql) {
        assertThat(plan(sql).stages()).anyMatch(stage -> stage.driver() != null);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO memo (id) VALUES (memos(1))",
                "INSERT INTO memo (id) SELECT max(memos(id)) FROM customer",
                "INSERT INTO memo (id) SELECT (SELECT memos(1)) FROM customer",
                "UPDATE memo SET id = random() * 10",
                "UPDATE memo SET id = memos_before(id)",
                "UPDATE memo SET id = customers(id)",
                "UPDATE memo SET id = endless(id)"
            })
    void anyOtherStaysInBatches(String sql) {
        assertThat(plan(sql).stages()).isEmpty();
    }

    @Test
    void theOtherConditionsStillNarrowTheSource() {
        DistributedPlan source =
                plan("DELETE FROM memo WHERE memos(id) > 1 AND id = 4711")
                        .stages()
                        .getFirst()
                        .plan();

        assertThat(source.toString()).contains("4711").doesNotContain("call_routine");
    }

    @Test
    void aCallAboveALateralCallIsRefused() {
        assertThatThrownBy(
                        () ->
                                plan(
                                        "INSERT INTO memo (id) SELECT memos(m::int) FROM customer, memos(id) m"))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.state())
                                        .isEqualTo(SqlState.FEATURE_NOT_SUPPORTED));
    }

    private DistributedPlan plan(String sql) {
        return Planner.plan(ShopCatalog.parse(sql).node(), List.of(), shop.context()).plan();
    }
}

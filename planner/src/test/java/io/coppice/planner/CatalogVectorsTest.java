package io.coppice.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogVectorsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ARRAY['1 2'::int2vector]",
                "SELECT ARRAY(SELECT '1 2'::oidvector)",
                "SELECT array_agg('1 2'::int2vector) FROM customer"
            })
    void anArrayOfVectorsIsRefused(String sql) {
        assertThatThrownBy(
                        () ->
                                Planner.plan(
                                        ShopCatalog.parse(sql).node(),
                                        List.of(),
                                        new ShopCatalog().context()))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.state())
                                        .isEqualTo(SqlState.FEATURE_NOT_SUPPORTED));
    }
}

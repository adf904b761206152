package io.coppice.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class IntegerSelectorTest {
    private static final List<Long> VALUES = List.of(Long.MIN_VALUE, -1L, 0L, 1L, Long.MAX_VALUE);

    @Test
    void choosesTheRowsForWhichEveryTermIsTrue() {
        List<@Nullable Long> orNull = new ArrayList<>(VALUES);
        orNull.add(null);
        List<@Nullable Object[]> rows = new ArrayList<>();
        orNull.forEach(a -> orNull.forEach(b -> rows.add(new @Nullable Object[] {a, b})));
        Batch batch = Batch.ofRows(List.of(SqlType.INT8, SqlType.INT8), rows);
        for (Comparison operator : Comparison.values()) {
            for (long constant : VALUES) {
                Expr both =
                        new Expr.And(
                                List.of(
                                        compare(0, operator, constant),
                                        compare(1, Comparison.LESS, 1L)));
                int[] expected =
                        IntStream.range(0, rows.size())
                                .filter(
                                        row ->
                                                rows.get(row)[0] instanceof Long a
                                                        && operator.holds(
                                                                Long.compare(a, constant)))
                                .filter(row -> rows.get(row)[1] instanceof Long b && b < 1)
                                .toArray();
                Selector selector = Evaluators.selector(both, Bindings.NONE);
                int[] chosen = new int[rows.size()];

                assertThat(selector).isInstanceOf(IntegerSelector.class);
                assertThat(Arrays.copyOf(chosen, selector.select(batch, chosen)))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void leavesOtherConditionsToTheCompiler() {
        Expr simple = compare(0, Comparison.EQUAL, 1L);
        List<Expr> others =
                List.of(
                        compare(0, Comparison.EQUAL, null),
                        new Expr.Or(List.of(simple, simple)),
                        new Expr.And(List.of(new Expr.Not(simple), simple)));

        assertThat(Lists.any(others, other -> IntegerSelector.of(other) != null)).isFalse();
    }

    private static Expr compare(int column, Comparison operator, @Nullable Long constant) {
        return new Expr.Compare(
                operator,
                new Expr.Column(column, SqlType.INT8),
                new Expr.Constant(SqlType.INT8, constant));
    }
}

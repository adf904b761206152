package io.coppice.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SortAndLimitTest {
    @Property(tries = 150, seed = "1")
    void givesTheChosenSliceOfTheSortedRows(@ForAll long seed) {
        Random random = new Random(seed);
        List<SqlType> types = List.of(RandomValues.type(random), RandomValues.type(random));
        List<Object[]> rows = RandomValues.rows(random, types, 3000, 50);
        List<SortKey> keys =
                IntStream.range(0, 2)
                        .mapToObj(i -> new SortKey(i, random.nextBoolean(), random.nextBoolean()))
                        .toList();
        long offset = random.nextInt(3) * 40L;
        long count = random.nextInt(3) == 0 ? Long.MAX_VALUE : random.nextInt(1500);
        Plans plans = new Plans().underRandomConditions(random);
        PlanNode limit =
                new PlanNode.Limit(
                        new PlanNode.Sort(plans.table(types, rows), keys),
                        new Expr.Constant(SqlType.INT8, offset),
                        new Expr.Constant(SqlType.INT8, count),
                        List.of());

        Comparator<Object[]> order =
                order(types, keys.getFirst()).thenComparing(order(types, keys.getLast()));
        assertThat(plans.run(limit))
                .isEqualTo(
                        rows.stream()
                                .sorted(order)
                                .skip(offset)
                                .limit(count)
                                .map(Arrays::asList)
                                .toList());
    }

    @Test
    void withTiesKeepsEveryRowEqualToTheLast() {
        Plans plans = new Plans();
        List<Object[]> rows = LongStream.range(0, 900).mapToObj(i -> new Object[] {i % 3}).toList();
        PlanNode limit =
                new PlanNode.Limit(
                        new PlanNode.Sort(
                                plans.table(List.of(SqlType.INT8), rows),
                                List.of(SortKey.ascending(0))),
                        new Expr.Constant(SqlType.INT8, null),
                        new Expr.Constant(SqlType.INT8, 301L),
                        List.of(0));

        assertThat(plans.run(limit)).hasSize(600).doesNotContain(List.of(2L));
    }

    private static Comparator<Object[]> order(List<SqlType> types, SortKey key) {
        Comparator<Object> rising = (a, b) -> types.get(key.column()).compare(a, b);
        Comparator<Object> directed = key.descending() ? rising.reversed() : rising;
        return Comparator.comparing(
                row -> row[key.column()],
                key.nullsFirst()
                        ? Comparator.nullsFirst(directed)
                        : Comparator.nullsLast(directed));
    }
}

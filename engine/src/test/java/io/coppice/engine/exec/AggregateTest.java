package io.coppice.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AggregateTest {
    @Property(tries = 200, seed = "1")
    void groupsAsAMapDoes(@ForAll long seed) {
        Random random = new Random(seed);
        SqlType ordered = RandomValues.type(random);
        List<SqlType> types =
                List.of(
                        RandomValues.type(random),
                        RandomValues.type(random),
                        SqlType.NUMERIC,
                        ordered);
        List<Object[]> rows =
                RandomValues.rows(random, types, 1500, random.nextBoolean() ? 6 : 900);
        int width = random.nextInt(3);
        boolean distinct = random.nextBoolean();
        Plans plans = new Plans().underRandomConditions(random);
        PlanNode aggregate =
                new PlanNode.Aggregate(
                        plans.table(types, rows),
                        IntStream.range(0, width).boxed().toList(),
                        List.of(
                                AggregateCall.of(AggregateCall.COUNT, List.of(), SqlType.INT8),
                                AggregateCall.of(AggregateCall.SUM, List.of(2), SqlType.NUMERIC),
                                AggregateCall.of(AggregateCall.MAX, List.of(3), ordered),
                                new AggregateCall(
                                        AggregateCall.COUNT,
                                        List.of(3),
                                        distinct,
                                        null,
                                        List.of(),
                                        SqlType.INT8)),
                        PlanNode.Aggregate.Stage.WHOLE);

        Map<List<Object>, List<Object[]>> groups =
                new HashMap<>(
                        rows.stream()
                                .collect(
                                        Collectors.groupingBy(
                                                row -> Arrays.asList(row).subList(0, width))));
        if (width == 0) {
            groups.putIfAbsent(List.of(), List.of());
        }
        List<List<Object>> expected = new ArrayList<>();
        groups.forEach(
                (key, members) -> {
                    List<Object> row = new ArrayList<>(key);
                    row.add(members.size());
                    row.add(
                            column(members, 2)
                                    .map(Numeric.class::cast)
                                    .reduce(Numeric::add)
                                    .orElse(null));
                    row.add(column(members, 3).max((a, b) -> ordered.compare(a, b)).orElse(null));
                    row.add(
                            (distinct ? column(members, 3).distinct() : column(members, 3))
                                    .count());
                    expected.add(row);
                });

        assertThat(Plans.bag(plans.run(aggregate))).isEqualTo(Plans.bag(expected));
    }

    @Test
    void aSumOfDecimalsPassesTheRangeOfALongExactly() {
        Plans plans = new Plans();
        Object[] largest = {Numeric.of(Long.MAX_VALUE, 2)};
        PlanNode sum =
                new PlanNode.Aggregate(
                        plans.table(List.of(SqlType.NUMERIC), Collections.nCopies(300, largest)),
                        List.of(),
                        List.of(AggregateCall.of(AggregateCall.SUM, List.of(0), SqlType.NUMERIC)),
                        PlanNode.Aggregate.Stage.WHOLE);

        assertThat(Plans.bag(plans.run(sum))).containsExactly("[27670116110564327421.00]");
    }

    private static Stream<Object> column(List<Object[]> rows, int column) {
        return rows.stream().map(row -> row[column]).filter(Objects::nonNull);
    }
}

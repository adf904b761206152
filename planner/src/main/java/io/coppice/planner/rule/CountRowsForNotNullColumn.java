package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.RelProperties;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/// Counts rows in place of a column that is never null, which then need not be read.
///
///     Aggregate(count(id))   =>   Aggregate(count(*))
final class CountRowsForNotNullColumn extends Rewrite<AggregateRel> {
    CountRowsForNotNullColumn() {
        super(AggregateRel.class);
    }

    @Override
    @Nullable RelNode apply(AggregateRel aggregate) {

        List<AggregateCall> calls =
                Lists.map(aggregate.calls, call -> cheaper(call, aggregate.input()));
        return calls.equals(aggregate.calls)
                ? null
                : new AggregateRel(aggregate.input(), aggregate.keys, calls, aggregate.early);
    }

    private static AggregateCall cheaper(AggregateCall call, RelNode input) {
        boolean countsRows =
                call.signature().equals(AggregateCall.COUNT)
                        && !call.distinct()
                        && !Lists.any(
                                call.arguments(),
                                column -> !RelProperties.isNeverNull(input, column));
        return countsRows
                ? new AggregateCall(
                        AggregateCall.COUNT,
                        List.of(),
                        false,
                        call.filter(),
                        List.of(),
                        call.type())
                : call;
    }
}

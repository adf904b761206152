package io.coppice.engine.plan;

import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.function.UnaryOperator;

/// A step of a query that reads no table, in a body that a table keeps. Each takes the rows of the one before, and the
/// first takes one row without columns.
public sealed interface QueryStage {
    @Stored(tag = "Compute", fields = "values")
    record Compute(List<Expr> values) implements QueryStage {}

    @Stored(tag = "Keep", fields = "condition")
    record Keep(Expr condition) implements QueryStage {}

    /// As [PlanNode.Unnest].
    @Stored(tag = "Expand", fields = "calls ordinality")
    record Expand(List<Expr> calls, boolean ordinality) implements QueryStage {}

    /// Gives the keys, then the calls. With no keys it gives one row.
    @Stored(tag = "Group", fields = "keys calls")
    record Group(List<Integer> keys, List<AggregateCall> calls) implements QueryStage {}

    /// ORDER BY, OFFSET and LIMIT.
    @Stored(tag = "Order", fields = "keys offset count")
    record Order(List<SortKey> keys, long offset, long count) implements QueryStage {}

    default QueryStage map(UnaryOperator<Expr> change) {
        return switch (this) {
            case Compute(var values) -> new Compute(values.stream().map(change).toList());
            case Keep(var condition) -> new Keep(change.apply(condition));
            case Expand(var calls, boolean ordinality) ->
                    new Expand(calls.stream().map(change).toList(), ordinality);
            case Group _, Order _ -> this;
        };
    }
}

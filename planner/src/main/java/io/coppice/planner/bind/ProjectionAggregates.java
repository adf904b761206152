package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.aggregate.GroupedStates;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.Expression;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Binds an aggregate of a projection to the states that must be kept for it.
public final class ProjectionAggregates {
    /// The clause, as [Binder#bindExpression] is told it.
    public static final String CLAUSE = "projection aggregates";

    private ProjectionAggregates() {}

    /// @return a [PartialAggregate#pack]
    static Expr lower(Expression written, RexNode bound) {
        List<RexNode> calls = RexTrees.find(List.of(bound), GroupBinder::isAggregate);
        if (!(written instanceof Expression.Call call)
                || calls.isEmpty()
                || !AggregateBinder.exists(call.name().name())
                || RexTrees.readsColumns(withoutAggregates(bound))) {
            throw notAnAggregate(written);
        }
        return PartialAggregate.pack(Lists.map(calls, each -> partial(call, each)));
    }

    private static RexNode withoutAggregates(RexNode bound) {
        return RexTrees.rewrite(
                bound, part -> GroupBinder.isAggregate(part) ? Rex.nullOf(Rex.type(part)) : null);
    }

    private static SqlError notAnAggregate(Expression written) {
        return SqlError.of(
                        SqlState.GROUPING_ERROR,
                        "each item of a projection with GROUP BY must be a call of a built-in aggregate")
                .hint(
                        "List what it groups by only after GROUP BY. Queries may compute more from the aggregates.")
                .at(written.position());
    }

    private static PartialAggregate partial(Expression.Call written, RexNode bound) {
        AggregateCall call = ((CallKind.Aggregate) requireNonNull(RexTrees.callKind(bound))).call();
        if (RexTrees.containsAny(RexTrees.operands(bound), GroupBinder::isAggregate)) {
            throw SqlError.of(SqlState.GROUPING_ERROR, "aggregate function calls cannot be nested")
                    .at(written.position());
        }
        SqlType state = GroupedStates.stateType(call);
        if (state == null) {
            throw refusal(written, call)
                    .detail("The results for parts of a table could not be merged.")
                    .at(written.position());
        }
        if (state.scalar().oid() == SqlType.RECORD.oid()) {
            throw SqlError.unsupported("an aggregate of type record in a projection")
                    .at(written.position());
        }
        List<Expr> operands = Lists.map(RexTrees.operands(bound), EngineExpressions::lower);
        return new PartialAggregate(
                call.signature(),
                Lists.map(call.arguments(), operands::get),
                call.filter() == null ? Expr.Constant.TRUE : operands.get(call.filter()),
                call.type(),
                state);
    }

    private static SqlError refusal(Expression.Call written, AggregateCall call) {
        if (call.distinct()) {
            return SqlError.unsupported("an aggregate with DISTINCT in a projection")
                    .hint("Group by its argument, or use approx_count_distinct.");
        }
        return call.order().isEmpty() || written.aggregation().withinGroup()
                ? SqlError.unsupported("aggregate %s in a projection", written.name())
                : SqlError.unsupported("an aggregate with ORDER BY in a projection");
    }
}

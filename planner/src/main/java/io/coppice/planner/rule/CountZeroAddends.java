package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// Keeps the zeros out of `sum(CASE … ELSE 0 END)` and `sum(coalesce(…, 0))`. They lack the decimals of
/// the amounts among them, and a vector of mixed scales must box every value. They matter only when
/// nothing else is added, so they are counted instead.
///
///     Aggregate(sum(coalesce(x, 0)))   =>   Project(coalesce(total, CASE WHEN n > 0 THEN 0 END))
///                                             Aggregate(total = sum(x), n = count(*))
final class CountZeroAddends extends Rewrite<AggregateRel> {
    /// @param amounts null in place of the zeros
    /// @param zeros not null just for the rows that add a zero; none if any row will do
    private record Split(RexNode amounts, @Nullable RexNode zeros) {}

    CountZeroAddends() {
        super(AggregateRel.class, LogicalProject.class);
    }

    @Override
    @Nullable RelNode apply(AggregateRel aggregate) {
        LogicalProject project = (LogicalProject) aggregate.input().stripped();
        List<RexNode> inputs = new ArrayList<>(project.getProjects());
        List<AggregateCall> calls = new ArrayList<>(aggregate.calls);
        List<RexNode> results = new ArrayList<>(Rels.columns(aggregate));
        int keys = aggregate.keys.size();
        for (int i = 0; i < aggregate.calls.size(); i++) {
            AggregateCall call = aggregate.calls.get(i);
            boolean plainSum =
                    call.signature().equals(AggregateCall.SUM)
                            && !call.distinct()
                            && call.order().isEmpty();
            Split split = plainSum ? split(inputs.get(call.arguments().getFirst())) : null;
            if (split == null) {
                continue;
            }
            List<Integer> amounts = List.of(Lists.intern(inputs, split.amounts()));
            List<Integer> zeros =
                    split.zeros() == null
                            ? List.of()
                            : List.of(Lists.intern(inputs, split.zeros()));
            RexNode zeroCount = Rex.column(keys + calls.size(), SqlType.INT8);
            calls.set(i, like(call, AggregateCall.SUM, amounts, call.type()));
            calls.add(like(call, AggregateCall.COUNT, zeros, SqlType.INT8));
            results.set(keys + i, orZero(results.get(keys + i), zeroCount));
        }
        if (calls.size() == aggregate.calls.size()) {
            return null;
        }
        RelNode rows = Rels.project(project.getInput(), inputs);
        return Rels.project(new AggregateRel(rows, aggregate.keys, calls), results);
    }

    private static RexNode orZero(RexNode sum, RexNode zeroCount) {
        RexNode anyZero = Rex.compare(Comparison.GREATER, zeroCount, Rex.int8(0));
        RexNode zero = Rex.constant(Rex.type(sum), Numeric.ZERO);
        return Rex.coalesce(List.of(sum, Rex.nullUnless(anyZero, zero)), Rex.type(sum));
    }

    private static AggregateCall like(
            AggregateCall call, String signature, List<Integer> arguments, SqlType type) {
        return new AggregateCall(signature, arguments, false, call.filter(), List.of(), type);
    }

    private static @Nullable Split split(RexNode addend) {
        List<RexNode> operands = RexTrees.operands(addend);
        if (!Lists.any(operands, CountZeroAddends::isZero) || RexTrees.isVolatile(addend)) {
            return null;
        }
        if (addend.isA(SqlKind.COALESCE) && operands.size() == 2 && isZero(operands.getLast())) {
            return new Split(operands.getFirst(), null);
        }
        if (!addend.isA(SqlKind.CASE)) {
            return null;
        }
        List<RexNode> amounts =
                Lists.map(operands, part -> isZero(part) ? Rex.nullOf(Rex.type(part)) : part);
        List<RexNode> zeros = Lists.generate(operands.size(), i -> zeroOrNullAt(i, operands));
        return new Split(Rex.caseOf(amounts, Rex.type(addend)), Rex.caseOf(zeros, SqlType.INT4));
    }

    private static RexNode zeroOrNullAt(int i, List<RexNode> operands) {
        return i % 2 == 0 && i < operands.size() - 1
                ? operands.get(i)
                : isZero(operands.get(i)) ? Rex.int4(0) : Rex.nullOf(SqlType.INT4);
    }

    private static boolean isZero(RexNode node) {
        return RexTrees.constant(node) instanceof Expr.Constant(_, Numeric value)
                && value.equals(Numeric.ZERO)
                && value.scale() == 0;
    }
}

package io.coppice.planner.rule;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.CallColumns;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Adds up the rows of one side of a join before joining them, when they fall into few groups. The other
/// side's columns, often long names, are then fetched and hashed once a group and not once a row.
///
///     Aggregate(name; sum(amount))        Aggregate(name; sum(total))
///       Join(id = buyer)            =>      Join(id = buyer)
///         sales                               Aggregate(buyer; total = sum(amount))
///         people                                sales
///                                             people
///
/// No key need be unique: a group that is joined twice counts twice, as each of its rows would have.
final class PushAggregateThroughJoin extends Rewrite<AggregateRel> {
    private static final double MIN_ROWS = 1000;
    private static final double MIN_ROWS_PER_GROUP = 4;

    /// Grouping by strings costs several times what grouping by the join's key does.
    private static final double MIN_ROWS_PER_GROUP_OF_STRINGS = 1.25;

    /// A join that drops most rows had better come first.
    private static final double MIN_SHARE_JOINED = 0.5;

    /// The early aggregate must not need a much larger table than the one that it relieves.
    private static final double MAX_GROUPS_PER_FINAL_GROUP = 4;

    /// @param inputs the aggregate's input columns, as expressions over the join's
    private record Candidate(AggregateRel aggregate, List<RexNode> inputs, JoinRel join) {}

    PushAggregateThroughJoin() {
        super(AggregateRel.class);
    }

    @Override
    @Nullable RelNode apply(AggregateRel aggregate) {
        if (aggregate.keys.isEmpty() || Lists.any(aggregate.calls, call -> !canSplit(call))) {
            return null;
        }
        RelNode below = aggregate.input().stripped();
        List<RexNode> inputs = Rels.columns(below);
        // Only the first may compute, or the expressions could double at each.
        for (int depth = 0; below instanceof LogicalProject project; depth++) {
            if (depth > 0
                    && Lists.any(
                            project.getProjects(),
                            column -> !RexTrees.operands(column).isEmpty())) {
                return null;
            }
            inputs = Lists.map(inputs, input -> RexTrees.substitute(input, project.getProjects()));
            below = project.getInput().stripped();
        }
        if (!(below instanceof JoinRel join)
                || (join.kind != JoinKind.INNER && join.kind != JoinKind.LEFT)
                || Lists.any(join.getInputs(), PushAggregateThroughJoin::isEarlyAggregate)
                || Rels.isVolatile(aggregate)
                || !Rels.isSelfContained(aggregate)) {
            return null;
        }
        Candidate candidate = new Candidate(aggregate, inputs, join);
        RelNode early = onSide(candidate, true);
        return early == null && join.kind == JoinKind.INNER ? onSide(candidate, false) : early;
    }

    private static boolean isEarlyAggregate(RelNode rel) {
        return rel.stripped() instanceof AggregateRel aggregate && aggregate.early;
    }

    /// Floats and intervals could overflow in rows that the join drops.
    private static boolean canSplit(AggregateCall call) {
        Representation held = call.type().representation();
        return call.isBuiltIn()
                && !call.distinct()
                && call.order().isEmpty()
                && (!call.signature().equals(AggregateCall.SUM)
                        || held == Representation.INTEGER
                        || held == Representation.NUMERIC);
    }

    private static @Nullable RelNode onSide(Candidate candidate, boolean onLeft) {
        AggregateRel aggregate = candidate.aggregate();
        JoinRel join = candidate.join();
        RelNode side = onLeft ? join.getLeft() : join.getRight();
        int first = onLeft ? 0 : join.leftWidth();
        ImmutableBitSet own = ImmutableBitSet.range(first, first + Rels.width(side));
        List<Integer> read = CallColumns.read(place -> renumberCalls(place, aggregate)).asList();
        List<RexNode> arguments = Lists.map(read, candidate.inputs()::get);
        List<RexNode> finalKeys = Lists.map(aggregate.keys, candidate.inputs()::get);
        ImmutableBitSet keys =
                RexTrees.columns(Lists.append(finalKeys, join.getCondition()))
                        .intersect(own)
                        .shift(-first);
        if (!own.contains(RexTrees.columns(arguments))
                || own.contains(RexTrees.columns(finalKeys))
                || Lists.any(arguments, argument -> !isHarmless(argument))
                || !areIntegers(side, keys)
                || !pays(candidate, side, keys)) {
            return null;
        }
        int keyCount = keys.cardinality();
        List<RexNode> earlyInputs =
                Lists.concat(
                        Lists.map(keys.asList(), key -> Rels.column(side, key)),
                        Lists.map(arguments, argument -> RexTrees.shift(argument, -first)));
        IntUnaryOperator argumentPlace = column -> keyCount + read.indexOf(column);
        RelNode early =
                new AggregateRel(
                        Rels.project(side, earlyInputs),
                        Lists.range(0, keyCount),
                        Lists.map(
                                aggregate.calls, call -> CallColumns.renumber(call, argumentPlace)),
                        /* early= */ true);
        int growth = Rels.width(early) - Rels.width(side);
        IntUnaryOperator place =
                column ->
                        own.get(column)
                                ? first + keys.indexOf(column - first)
                                : column < first ? column : column + growth;
        RelNode joined =
                new JoinRel(
                        join.kind,
                        onLeft ? early : join.getLeft(),
                        onLeft ? join.getRight() : early,
                        RexTrees.renumber(join.getCondition(), place));
        List<RexNode> inputs = Lists.map(finalKeys, key -> RexTrees.renumber(key, place));
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : aggregate.calls) {
            inputs.add(Rels.column(joined, first + keyCount + calls.size()));
            calls.add(call.overResults(inputs.size() - 1));
        }
        return new AggregateRel(
                Rels.project(joined, inputs),
                Lists.range(0, finalKeys.size()),
                calls,
                aggregate.early);
    }

    private static void renumberCalls(IntUnaryOperator place, AggregateRel aggregate) {
        aggregate.calls.forEach(call -> CallColumns.renumber(call, place));
    }

    private static boolean pays(Candidate candidate, RelNode side, ImmutableBitSet keys) {
        Estimator estimator = Estimator.in(side);
        double rows = estimator.getRowCount(side);
        double groups = estimator.getDistinctRowCount(side, keys, null);
        boolean byStrings =
                Lists.any(
                        candidate.aggregate().keys,
                        key ->
                                Rex.type(candidate.inputs().get(key)).representation()
                                        == Representation.BYTES);
        return rows >= MIN_ROWS
                && rows >= (byStrings ? MIN_ROWS_PER_GROUP_OF_STRINGS : MIN_ROWS_PER_GROUP) * groups
                && estimator.getRowCount(candidate.join()) >= MIN_SHARE_JOINED * rows
                && groups
                        <= MAX_GROUPS_PER_FINAL_GROUP
                                * estimator.getRowCount(candidate.aggregate());
    }

    /// Values of other types may be equal and yet differ, as 1.0 and 1.00 do.
    private static boolean areIntegers(RelNode side, ImmutableBitSet keys) {
        List<SqlType> types = Rels.types(side);
        return !keys.isEmpty()
                && !Lists.any(
                        keys.asList(),
                        key -> types.get(key).representation() != Representation.INTEGER);
    }

    /// Whether it may be computed for the rows that the join drops, too.
    private static boolean isHarmless(RexNode expression) {
        return !RexTrees.mayFail(expression)
                ? !RexTrees.needsSession(expression)
                : isBoundedArithmetic(expression);
    }

    /// Decimal arithmetic overflows only on values of many thousand digits, which no declared precision allows.
    private static boolean isBoundedArithmetic(RexNode node) {
        List<RexNode> operands = RexTrees.operands(node);
        if (operands.isEmpty()) {
            return RexTrees.constant(node) != null
                    || (RexTrees.columnIndex(node) >= 0
                            && (Rex.type(node).hasModifier()
                                    || Rex.type(node).representation() == Representation.INTEGER));
        }
        boolean safe =
                RexTrees.isIntegerToNumeric(node)
                        || Lists.any(
                                List.of("+", "-", "*"),
                                sign -> RexTrees.isCallOf(node, sign + "(numeric,numeric)"))
                        || (RexTrees.isCallOf(node, "/(numeric,numeric)")
                                && RexTrees.constant(operands.getLast())
                                        instanceof Expr.Constant(_, Numeric divisor)
                                && divisor.signum() != 0);
        return safe && !Lists.any(operands, operand -> !isBoundedArithmetic(operand));
    }
}

package io.coppice.planner.estimate;

import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.types.SqlArray;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/// Guesses the share of rows that pass a condition, taking values to be spread evenly and columns to be independent.
public final class Selectivity {
    private static final double UNKNOWN_RANGE = 1.0 / 3;
    private static final double PATTERN = 0.1;
    private static final double ARRAY_ELEMENTS = 10;

    private static final double SPARSE_REFERENCES = 4;

    private Selectivity() {}

    /// Each term narrows its column, so two bounds of one range are not taken to be independent.
    static Estimate filter(Estimate input, List<RexNode> terms) {
        Estimate result = input;
        for (RexNode term : terms) {
            double share = Math.clamp(of(result, term), 0, 1);
            List<ColumnEstimate> columns = new ArrayList<>(result.columns());
            int column = RelProperties.restrictedColumn(term);
            if (column >= 0) {
                columns.set(column, narrowed(columns.get(column), share, term));
            }
            result = new Estimate(result.rows() * share, columns, input.replicated());
        }
        return result;
    }

    private static ColumnEstimate narrowed(ColumnEstimate column, double share, RexNode term) {
        Comparison comparison = RexTrees.comparison(term);
        if (comparison == null || Double.isNaN(boundOf(term))) {
            return column.narrowed(share, column.low(), column.high());
        }
        return column.narrowed(
                share,
                comparison.holds(-1) ? column.low() : Math.max(boundOf(term), column.low()),
                comparison.holds(1) ? column.high() : Math.min(boundOf(term), column.high()));
    }

    public static double of(Estimate input, RexNode condition) {
        List<RexNode> operands = RexTrees.operands(condition);
        Comparison comparison = RexTrees.comparison(condition);
        if (comparison != null) {
            return compare(input, comparison, condition);
        }
        if (RexTrees.callKind(condition) instanceof CallKind.InList) {
            return Math.min(1, (operands.size() - 1) / input.of(operands.getFirst()).domain());
        }
        FunctionDefinition function = RexTrees.function(condition);
        if (function != null) {
            return function.signature().equals(Rex.EQUALS_ANY)
                    ? Math.min(
                            1,
                            lengthOf(operands.getLast()) / input.of(operands.getFirst()).domain())
                    : function.name().startsWith("!") ? 1 - PATTERN : PATTERN;
        }
        return switch (condition.getKind()) {
            case AND -> filter(input, operands).rows() / input.rows();
            case OR ->
                    1
                            - operands.stream()
                                    .mapToDouble(operand -> 1 - of(input, operand))
                                    .reduce(1, (a, b) -> a * b);
            case NOT -> Math.max(0.01, 1 - of(input, operands.getFirst()));
            case IS_NULL -> input.of(operands.getFirst()).nullFraction();
            case IS_NOT_NULL -> 1 - input.of(operands.getFirst()).nullFraction();
            case IS_NOT_DISTINCT_FROM -> compare(input, Comparison.EQUAL, condition);
            default -> 0.5;
        };
    }

    private static double lengthOf(RexNode array) {
        return RexTrees.constant(array) instanceof Expr.Constant(_, SqlArray known)
                ? known.elements().size()
                : ARRAY_ELEMENTS;
    }

    private static double compare(Estimate input, Comparison comparison, RexNode condition) {
        if (!RexTrees.readsColumns(condition)) {
            return 1;
        }
        ColumnEstimate left = input.of(RexTrees.operand(condition, 0));
        double equal =
                1 / Math.max(left.domain(), input.of(RexTrees.operand(condition, 1)).domain());
        double below = (boundOf(condition) - left.low()) / (left.high() - left.low());
        return switch (comparison) {
            case EQUAL -> equal;
            case NOT_EQUAL -> Math.max(0.5, 1 - equal);
            // Rows may have been added past the known bounds, so no range is taken to be empty.
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                    Double.isNaN(below)
                            ? UNKNOWN_RANGE
                            : Math.clamp(comparison.holds(-1) ? below : 1 - below, equal, 1);
        };
    }

    private static double boundOf(RexNode comparison) {
        return RexTrees.constant(RexTrees.operand(comparison, 1))
                        instanceof Expr.Constant(_, var value)
                ? ColumnEstimate.asNumber(value)
                : Double.NaN;
    }

    /// A join key as it meets another. If the other refers to a small part of its values, as sales do to a
    /// calendar of centuries, then a few rows that a query picks are taken to lie in that part.
    public static ColumnEstimate meeting(ColumnEstimate key, double rows, double otherDomain) {
        return key.domain() > SPARSE_REFERENCES * otherDomain && rows <= otherDomain
                ? key.withDomain(otherDomain, key.sourceRows())
                : key;
    }

    /// How many different keys two tables can meet on. Several columns together have no more values than
    /// the smaller table has rows, as when they are a foreign key.
    public static double keyValues(List<ColumnEstimate> left, List<ColumnEstimate> right) {
        double product = 1;
        double largest = 1;
        double rows = 1;
        for (int i = 0; i < left.size(); i++) {
            double values = Math.max(left.get(i).domain(), right.get(i).domain());
            product *= values;
            largest = Math.max(largest, values);
            rows = Math.max(rows, Math.min(left.get(i).sourceRows(), right.get(i).sourceRows()));
        }
        return Math.max(largest, Math.min(product, rows));
    }

    /// The share of left rows that have a match on these keys.
    public static double matched(Estimate left, Estimate right, List<JoinKey> keys) {
        return keys.stream().mapToDouble(key -> matched(left, right, key)).min().orElse(1);
    }

    private static double matched(Estimate left, Estimate right, JoinKey key) {
        double domain = Math.max(left.of(key.left()).domain(), right.of(key.right()).domain());
        return right.distinct(right.of(key.right())) / domain;
    }

    /// The share of left rows that a semi or anti join keeps.
    public static double kept(JoinKind kind, Estimate left, Estimate right, List<RexNode> terms) {
        List<JoinKey> keys = JoinKey.all(terms, left.columns().size());
        double matched = matched(left, right, keys) * (keys.size() < terms.size() ? 0.75 : 1);
        return kind == JoinKind.SEMI ? matched : Math.max(0.2, 1 - matched);
    }
}

package io.coppice.planner.rule;

import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.ProjectionRead;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/// Restates expressions over a table's columns by the keys of an aggregate projection.
///
/// The table's columns come first, and any others are left as they are. A key is given as the column `firstKey + i`.
///
/// @param width how many columns the table has
/// @param isUsable whether a key may be computed for all the rows of the scan, where the query computes it only for some
record ProjectionKeys(List<RexNode> keys, int width, int firstKey, Predicate<RexNode> isUsable) {
    private static final Set<TypeKind> PLAIN =
            Set.of(
                    TypeKind.BOOL,
                    TypeKind.TEXT,
                    TypeKind.VARCHAR,
                    TypeKind.UUID,
                    TypeKind.BYTEA,
                    TypeKind.NAME);

    /// What has the expression's value for all the rows of a group; null if the keys do not decide that.
    @Nullable RexNode valueOf(RexNode expression) {
        RexNode restated = restate(expression, false, false);
        return readsTable(restated) ? null : restated;
    }

    /// The same, where any value will do that is equal.
    @Nullable RexNode equalOf(RexNode expression) {
        RexNode restated = restate(expression, true, false);
        return readsTable(restated) ? null : restated;
    }

    boolean readsTable(RexNode expression) {
        int first = RexTrees.columns(expression).nextSetBit(0);
        return first >= 0 && first < width;
    }

    /// @param compared whether equal values give the same result
    /// @param guarded whether it is computed for only some rows
    private RexNode restate(RexNode expression, boolean compared, boolean guarded) {
        if (!readsTable(expression)) {
            return expression;
        }
        int key = keys.indexOf(expression);
        if (key >= 0
                && (compared || equalMeansSame(Rex.type(expression)))
                && isUsable.test(expression)
                && (!guarded || isHarmless(expression))) {
            return column(key);
        }
        RexNode coarser = fromFinerBuckets(expression, guarded);
        if (coarser != null) {
            return coarser;
        }
        boolean compares =
                RexTrees.comparison(expression) != null
                        || expression.isA(
                                List.of(
                                        SqlKind.IS_NULL,
                                        SqlKind.IS_NOT_NULL,
                                        SqlKind.IS_NOT_DISTINCT_FROM))
                        || RexTrees.callKind(expression) instanceof CallKind.InList;
        boolean guards =
                guarded
                        || expression.isA(
                                List.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.AND, SqlKind.OR));
        return RexTrees.mapOperands(expression, operand -> restate(operand, compares, guards));
    }

    /// The start of a bucket lies in the same coarser bucket as all its times, and is null only if they are.
    private @Nullable RexNode fromFinerBuckets(RexNode expression, boolean guarded) {
        TimeBuckets wanted = TimeBuckets.of(expression);
        boolean testsNull = expression.isA(List.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL));
        for (int key = 0; (wanted != null || testsNull) && key < keys.size(); key++) {
            RexNode candidate = keys.get(key);
            TimeBuckets own = TimeBuckets.startedBy(candidate);
            if (own != null
                    && (wanted != null
                            ? own.nestIn(wanted)
                            : own.time().equals(RexTrees.operand(expression, 0)))
                    && isUsable.test(candidate)
                    && (!guarded || isHarmless(candidate))) {
                RexNode start =
                        Rex.type(candidate).kind() == TypeKind.DATE
                                ? Rex.invoke("cast(date->timestamp)", column(key))
                                : column(key);
                return RexTrees.mapOperands(
                        expression, operand -> operand.equals(own.time()) ? start : operand);
            }
        }
        return null;
    }

    /// The bound that a term sets on a time whose bucket is a key, if it is such a term.
    ProjectionRead.@Nullable Bound boundOf(RexNode term) {
        Comparison comparison = RexTrees.comparison(term);
        if (comparison == null
                || comparison == Comparison.EQUAL
                || comparison == Comparison.NOT_EQUAL) {
            return null;
        }
        int side = RexTrees.isInvariant(RexTrees.operand(term, 1)) ? 0 : 1;
        RexNode time = RexTrees.operand(term, side);
        RexNode value = RexTrees.operand(term, 1 - side);
        if (!RexTrees.isInvariant(value) || Rex.type(value).kind() != Rex.type(time).kind()) {
            return null;
        }
        for (int key = 0; key < keys.size(); key++) {
            TimeBuckets buckets = TimeBuckets.startedBy(keys.get(key));
            if (buckets != null && buckets.time().equals(time) && isHarmless(keys.get(key))) {
                return new ProjectionRead.Bound(
                        key,
                        EngineExpressions.lower(keys.get(key)),
                        EngineExpressions.lower(time),
                        side == 0 ? comparison : comparison.swapped(),
                        EngineExpressions.lower(value));
            }
        }
        return null;
    }

    private RexNode column(int key) {
        return Rex.column(firstKey + key, Rex.type(keys.get(key)));
    }

    /// A group has one of its equal keys, and 1.0 is not 1.00 to every function.
    private static boolean equalMeansSame(SqlType declared) {
        SqlType type = declared.base();
        return type.representation() == Representation.INTEGER
                || PLAIN.contains(type.kind())
                || ((type.kind() == TypeKind.NUMERIC || type.kind() == TypeKind.BPCHAR)
                        && type.hasModifier());
    }

    /// Whether it may be computed for rows that the query would not have computed it for.
    static boolean isHarmless(RexNode expression) {
        FunctionDefinition function = RexTrees.function(expression);
        boolean safe =
                function == null
                        ? !(RexTrees.callKind(expression) instanceof CallKind.Leaf(Expr.Raise _))
                        : TimeBuckets.of(expression) != null
                                || (Set.of("->", "->>").contains(function.name())
                                        && Rex.type(RexTrees.operand(expression, 0)).kind()
                                                == TypeKind.JSONB)
                                || RexTrees.isLeakproof(expression)
                                || !RexTrees.mayFail(expression);
        return safe && RexTrees.operands(expression).stream().allMatch(ProjectionKeys::isHarmless);
    }
}

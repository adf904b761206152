package io.coppice.planner.algebra;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Inspects and rewrites scalar expressions. Nothing here looks inside a subquery.
public final class RexTrees {
    private static final Set<String> INTEGER_TO_NUMERIC =
            Set.of("cast(int2->numeric)", "cast(int4->numeric)", "cast(int8->numeric)");
    private static final Set<String> LEAKPROOF =
            Set.of(
                    Rex.EQUALS_ANY,
                    "cast(int2->int4)",
                    "cast(int2->int8)",
                    "cast(int4->int8)",
                    "cast(float4->float8)",
                    "current_user()",
                    "now()",
                    "lower(text)",
                    "upper(text)",
                    "starts_with(text,text)");
    private static final Set<String> SAFE_OPERATORS = Set.of("+", "-", "*", "||", "~~", "!~~");

    private RexTrees() {}

    public static @Nullable CallKind callKind(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof CallOperator operator
                ? operator.callKind()
                : null;
    }

    public static Expr.@Nullable Constant constant(RexNode node) {
        return callKind(node) instanceof CallKind.Leaf(Expr.Constant constant) ? constant : null;
    }

    public static boolean isNullConstant(RexNode node) {
        return callKind(node) instanceof CallKind.Leaf(Expr.Constant constant)
                && constant.value() == null;
    }

    public static @Nullable FunctionDefinition function(RexNode node) {
        return callKind(node) instanceof CallKind.Invoke(var function) ? function : null;
    }

    public static @Nullable Comparison comparison(RexNode node) {
        return switch (node.getKind()) {
            case EQUALS -> Comparison.EQUAL;
            case NOT_EQUALS -> Comparison.NOT_EQUAL;
            case LESS_THAN -> Comparison.LESS;
            case LESS_THAN_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
            case GREATER_THAN -> Comparison.GREATER;
            case GREATER_THAN_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
            default -> null;
        };
    }

    public static List<RexNode> operands(RexNode node) {
        return node instanceof RexCall call ? call.getOperands() : List.of();
    }

    public static RexNode operand(RexNode node, int index) {
        return operands(node).get(index);
    }

    public static RexNode withoutRelabel(RexNode node) {
        return callKind(node) instanceof CallKind.Relabel ? withoutRelabel(operand(node, 0)) : node;
    }

    /// The index of the column that the expression merely names, or -1.
    public static int columnIndex(RexNode node) {
        return withoutRelabel(node) instanceof RexInputRef column ? column.getIndex() : -1;
    }

    public static List<RexNode> conjuncts(RexNode condition) {
        return condition.isA(SqlKind.AND)
                ? operands(condition)
                : condition.equals(Rex.TRUE) ? List.of() : List.of(condition);
    }

    public static ImmutableBitSet columns(RexNode node) {
        return RelOptUtil.InputFinder.bits(node);
    }

    public static ImmutableBitSet columns(List<RexNode> nodes) {
        return RelOptUtil.InputFinder.bits(nodes, null);
    }

    public static boolean contains(RexNode node, Predicate<RexNode> test) {
        return test.test(node) || containsAny(operands(node), test);
    }

    public static boolean containsAny(List<RexNode> nodes, Predicate<RexNode> test) {
        for (RexNode node : nodes) {
            if (contains(node, test)) {
                return true;
            }
        }
        return false;
    }

    public static boolean has(RexNode node, Class<? extends CallKind> kind) {
        return contains(node, part -> kind.isInstance(callKind(part)));
    }

    public static boolean calls(RexNode node, Predicate<FunctionDefinition> test) {
        return contains(
                node,
                part ->
                        callKind(part) instanceof CallKind.Invoke(var function)
                                && test.test(function));
    }

    public static boolean isVolatile(RexNode node) {
        return calls(node, function -> function.volatility() == Volatility.VOLATILE);
    }

    public static boolean readsColumns(RexNode node) {
        return contains(node, RexInputRef.class::isInstance);
    }

    /// Whether it has one value for all the rows of an execution.
    public static boolean isInvariant(RexNode node) {
        return !readsColumns(node) && !isVolatile(node);
    }

    /// Whether the condition cannot hold when all of `nullColumns` are null.
    public static boolean rejectsNulls(RexNode condition, ImmutableBitSet nullColumns) {
        return new Strong() {
            @Override
            public boolean isNull(RexInputRef column) {
                return nullColumns.get(column.getIndex());
            }

            @Override
            public boolean isNull(RexNode node) {
                return callKind(node) instanceof CallKind.InList
                        ? isNull(operand(node, 0))
                        : isNullConstant(node) || super.isNull(node);
            }
        }.isNotTrue(condition);
    }

    /// The outermost parts that pass `test`, each once.
    public static List<RexNode> find(List<RexNode> nodes, Predicate<RexNode> test) {
        Set<RexNode> found = new LinkedHashSet<>();
        nodes.forEach(node -> collect(node, test, found));
        return List.copyOf(found);
    }

    private static void collect(RexNode node, Predicate<RexNode> test, Set<RexNode> found) {
        if (test.test(node)) {
            found.add(node);
        } else {
            operands(node).forEach(operand -> collect(operand, test, found));
        }
    }

    public static RexNode withOperands(RexNode node, List<RexNode> operands) {
        return switch (node.getKind()) {
            case AND -> Rex.and(operands);
            case OR -> Rex.or(operands);
            default -> Rex.make(Rex.type(node), ((RexCall) node).getOperator(), operands);
        };
    }

    public static RexNode mapOperands(RexNode node, UnaryOperator<RexNode> change) {
        List<RexNode> operands = operands(node);
        List<RexNode> changed = Lists.map(operands, change);
        return Rels.sameInstances(operands, changed) ? node : withOperands(node, changed);
    }

    /// Replaces the outermost parts for which `replacement` gives something.
    public static RexNode rewrite(RexNode node, Function<RexNode, @Nullable RexNode> replacement) {
        RexNode replaced = replacement.apply(node);
        return replaced != null
                ? replaced
                : mapOperands(node, operand -> rewrite(operand, replacement));
    }

    /// Reads column `i` as `columns[i]`.
    public static RexNode substitute(RexNode node, List<RexNode> columns) {
        return rewrite(
                node,
                part -> part instanceof RexInputRef column ? columns.get(column.getIndex()) : null);
    }

    /// Reads outer value `i` as `arguments[i]`.
    public static RexNode substituteOuter(RexNode node, List<RexNode> arguments) {
        return rewrite(
                node,
                part ->
                        callKind(part) instanceof CallKind.Outer(int index)
                                ? arguments.get(index)
                                : null);
    }

    public static RexNode renumber(RexNode node, IntUnaryOperator newIndex) {
        return rewrite(
                node,
                part ->
                        part instanceof RexInputRef column
                                ? new RexInputRef(
                                        newIndex.applyAsInt(column.getIndex()), column.getType())
                                : null);
    }

    public static RexNode shift(RexNode node, int distance) {
        return distance == 0 ? node : renumber(node, index -> index + distance);
    }

    public static boolean isCallOf(RexNode node, String signature) {
        return callKind(node) instanceof CallKind.Invoke(var function)
                && function.signature().equals(signature);
    }

    public static boolean returnsSet(RexNode node) {
        return callKind(node) instanceof CallKind.Invoke(var function) && function.setReturning();
    }

    public static boolean isWindowed(RexNode node) {
        return callKind(node) instanceof CallKind.Windowed;
    }

    /// Whether this is a cast that keeps an integer's value exactly.
    public static boolean isIntegerToNumeric(RexNode node) {
        return !Rex.type(node).hasModifier()
                && callKind(node) instanceof CallKind.Invoke(var function)
                && INTEGER_TO_NUMERIC.contains(function.signature());
    }

    /// Whether this very call is one that only the coordinator can make.
    public static boolean callsSession(RexNode node) {
        return callKind(node) instanceof CallKind.Invoke(var function)
                && function.needsSession(() -> Rex.types(Lists.append(operands(node), node)));
    }

    /// Whether this very call is one of a user's function.
    public static boolean isRoutineCall(RexNode node) {
        return callKind(node) instanceof CallKind.Invoke(var function)
                && RoutineCalls.isOne(function.signature());
    }

    public static boolean isVolatileRoutineCall(RexNode node) {
        return callKind(node) instanceof CallKind.Invoke(var function)
                && RoutineCalls.isOne(function.signature())
                && function.volatility() == Volatility.VOLATILE;
    }

    public static boolean callsRoutine(RexNode node) {
        return contains(node, RexTrees::isRoutineCall);
    }

    public static boolean needsSession(RexNode node) {
        return contains(node, RexTrees::callsSession);
    }

    /// Whether the engine can evaluate it as it stands, with no subquery or outer value.
    public static boolean isExecutable(RexNode node) {
        return !has(node, CallKind.Subquery.class) && !has(node, CallKind.Outer.class);
    }

    /// Whether ordinary values can make it raise an error, so that it must see no rows but its own.
    public static boolean mayFail(RexNode node) {
        return contains(
                node,
                part ->
                        callKind(part) instanceof CallKind.Leaf(Expr.Raise _)
                                || callKind(part) instanceof CallKind.Subquery
                                || (callKind(part) instanceof CallKind.Invoke(var function)
                                        && !SAFE_OPERATORS.contains(function.name())
                                        && !isIntegerToNumeric(part)));
    }

    /// Whether no values at all can make it fail or have an effect, so that it may see rows that are to stay hidden.
    public static boolean isLeakproof(RexNode node) {
        return !contains(
                node,
                part ->
                        callKind(part) instanceof CallKind.Leaf(Expr.Raise _)
                                || callKind(part) instanceof CallKind.Subquery
                                || (callKind(part) instanceof CallKind.Invoke(var function)
                                        && !LEAKPROOF.contains(function.signature())
                                        && !isIntegerToNumeric(part)));
    }

    /// Stricter than `equals`, which takes `a < b` for `b > a`.
    public static boolean areIdentical(List<RexNode> first, List<RexNode> second) {
        if (first.size() != second.size()) {
            return false;
        }
        for (int i = 0; i < first.size(); i++) {
            RexNode one = first.get(i);
            RexNode other = second.get(i);
            boolean identical =
                    (one instanceof RexCall call && other instanceof RexCall otherCall)
                            ? call.getOperator().equals(otherCall.getOperator())
                                    && areIdentical(call.getOperands(), otherCall.getOperands())
                            : one.equals(other);
            if (!identical) {
                return false;
            }
        }
        return true;
    }
}

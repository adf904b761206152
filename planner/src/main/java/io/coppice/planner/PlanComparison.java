package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.collect.RecordParts;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.TypeKind;
import io.coppice.planner.bind.StatementDescription;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells whether a plan with parameters is, once they have their values, the very plan that literals would have got.
final class PlanComparison {
    private static final RecordParts PARTS = new RecordParts(_ -> true);

    private final Bindings values;

    /// Whether a string was given no type, and so has no value.
    private boolean metUntyped;

    private PlanComparison(Bindings values) {
        this.values = values;
    }

    /// An insertion of plain values has nothing to choose, so it may differ, as it does by computing generated columns later.
    static boolean isAsGood(PlannedStatement shared, Bindings values, PlannedStatement written) {
        PlanComparison filledIn = new PlanComparison(values);
        Object essence = filledIn.essence(shared.plan());
        if (filledIn.metUntyped || !shared.description().equals(written.description())) {
            return false;
        }
        Bindings none = new Bindings(values.environment(), List.of());
        return onlyInserts(shared)
                || essence.equals(new PlanComparison(none).essence(written.plan()));
    }

    private static boolean onlyInserts(PlannedStatement statement) {
        return statement.description().command() == StatementDescription.Command.INSERT
                && statement.plan().allFragments().stream()
                        .flatMap(fragment -> fragment.root().preorder().stream())
                        .noneMatch(
                                node ->
                                        node instanceof PlanNode.Scan
                                                || node instanceof PlanNode.Join);
    }

    /// A tree of lists, without what lifting changes to no effect: repeated items, and the numbers of init plans.
    private Object essence(@Nullable Object node) {
        return switch (node) {
            case null -> List.of();
            case Expr expression -> folded(expression);
            case DistributedPlan.InitPlan init -> essence(init.plan());
            case IndexLookup(long index, _, var ranges, var condition, var order) ->
                    List.of(
                            index,
                            new LinkedHashSet<>(Lists.map(ranges, this::essence)),
                            folded(condition),
                            order);
            case PlanNode.Join(
                            var kind,
                            var probe,
                            var build,
                            var keys,
                            var others,
                            var rest,
                            var outputs,
                            long lookups) ->
                    essence(List.of(kind, probe, build, keys, others, rest, outputs, lookups > 0));
            case List<?> list -> Lists.map(list, this::essence);
            case Record whole -> List.of(whole.getClass(), essence(Arrays.asList(PARTS.of(whole))));
            default -> node;
        };
    }

    private Expr folded(Expr expression) {
        if (expression instanceof Expr.Parameter(int index, var type)) {
            int count = values.parameters().size();
            metUntyped |= type.kind() == TypeKind.UNKNOWN;
            return index < count
                    ? values.bind(expression)
                    : new Expr.Parameter(index - count, type);
        }
        Expr whole = expression.mapChildren(this::folded);
        if (isComputable(whole)) {
            return values.bind(whole);
        }
        return switch (whole) {
            case Expr.And _ -> Expr.allOf(whole.conjuncts());
            case Expr.In(var input, var items) ->
                    new Expr.In(input, items.stream().distinct().toList());
            default -> whole;
        };
    }

    private static boolean isComputable(Expr expression) {
        if (Lists.any(
                expression.children(),
                part -> !(part instanceof Expr.Constant || part instanceof Expr.Raise))) {
            return false;
        }
        if (!(expression instanceof Expr.Call call)) {
            return true;
        }
        FunctionDefinition function = Functions.bySignature(call.signature());
        return function.volatility() == Volatility.IMMUTABLE
                && !function.setReturning()
                && !function.coordinatorOnly();
    }
}

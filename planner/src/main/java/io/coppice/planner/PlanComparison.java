package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.TypeKind;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Tells whether a plan with parameters is, once they have their values, the very plan that literals would have got.
record PlanComparison(Bindings values) {
    private static final RecordParts PARTS = new RecordParts(_ -> true);

    static boolean areAlike(DistributedPlan shared, Bindings values, DistributedPlan written) {
        Bindings none = new Bindings(values.environment(), List.of());
        return new PlanComparison(values)
                .essence(shared)
                .equals(new PlanComparison(none).essence(written));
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
            // A string that was given no type has no value, and must match nothing.
            boolean hasValue = index < count && type.kind() != TypeKind.UNKNOWN;
            return hasValue ? values.bind(expression) : new Expr.Parameter(index - count, type);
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

package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.PartialAggregate;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Site;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.TextContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// A plan as one tree, with expressions in place of the projections that compute them. Under a join, the
/// probe side comes first.
final class PlanOutline {
    private static final int MAX_NAME_LENGTH = 60;

    private final StringBuilder text = new StringBuilder();
    private final Map<Integer, Fragment> fragments = new HashMap<>();

    static String of(DistributedPlan plan) {
        PlanOutline outline = new PlanOutline();
        plan.fragments().forEach(fragment -> outline.fragments.put(fragment.id(), fragment));
        outline.add(plan.result().root(), 0);
        plan.initPlans()
                .forEach(
                        first ->
                                outline.text
                                        .append("$")
                                        .append(first.parameter() + 1)
                                        .append(":\n")
                                        .append(of(first.plan()).indent(2)));
        return outline.text.toString();
    }

    private void add(PlanNode node, int depth) {
        if (node instanceof PlanNode.Project project) {
            add(project.input(), depth);
            return;
        }
        text.repeat("  ", depth).append(label(node)).append('\n');
        (node instanceof PlanNode.Receive receive
                        ? List.of(fragments.get(receive.fragmentId()).root())
                        : node.inputs())
                .forEach(input -> add(input, depth + 1));
    }

    private String label(PlanNode node) {
        return switch (node) {
            case PlanNode.Scan scan -> {
                List<String> names = Lists.map(scan.columns(), StoredColumn::name);
                yield "Scan "
                        + scan.table().name()
                        + "("
                        + String.join(", ", Lists.map(scan.outputs(), names::get))
                        + ")"
                        + (scan.filter().conjuncts().isEmpty()
                                ? ""
                                : " where " + show(scan.filter(), names))
                        + (scan.index() == null
                                ? ""
                                : " using "
                                        + scan.index().name()
                                        + (scan.index().order() == IndexLookup.Order.ANY
                                                ? ""
                                                : " " + scan.index().order()));
            }
            case PlanNode.Receive receive -> {
                Fragment sender = fragments.get(receive.fragmentId());
                yield sender.routing().getClass().getSimpleName()
                        + (sender.site() instanceof Site.Shards shards
                                        && !shards.keyCondition().conjuncts().isEmpty()
                                ? " from " + show(shards.keyCondition(), List.of("key"))
                                : "");
            }
            case PlanNode.Join join ->
                    (join.looksUp() ? "LookupJoin " : "Join ") + join.kind() + condition(join);
            case PlanNode.Filter filter ->
                    "Filter " + show(filter.condition(), names(filter.input()));
            case PlanNode.Aggregate aggregate ->
                    "Aggregate " + aggregate.stage() + " " + names(aggregate);
            case PlanNode.Rollup rollup ->
                    "Rollup "
                            + names(rollup)
                            + (rollup.read() == null ? "" : " from " + rollup.read().name());
            case PlanNode.Limit limit -> "Limit " + show(limit.count(), List.of());
            case PlanNode.Write write -> write.action().getClass().getSimpleName();
            default -> node.getClass().getSimpleName();
        };
    }

    private static String show(Expr expression, List<String> names) {
        List<String> parts = Lists.map(expression.children(), child -> show(child, names));
        return switch (expression) {
            case Expr.Column column -> names.get(column.index());
            case Expr.Constant(var type, var value) ->
                    value == null ? "null" : type.toText(value, TextContext.UTC);
            case Expr.Parameter parameter -> "$" + (parameter.index() + 1);
            case Expr.Compare compare ->
                    String.join(" " + compare.operator().symbol() + " ", parts);
            case Expr.And _ -> String.join(" and ", parts);
            case Expr.Or _ -> "(" + String.join(" or ", parts) + ")";
            case Expr.Relabel _ -> parts.getFirst();
            case Expr.Call call ->
                    Functions.bySignature(call.signature()).name()
                            + "("
                            + String.join(", ", parts)
                            + ")";
            default -> expression.getClass().getSimpleName() + "(" + String.join(", ", parts) + ")";
        };
    }

    private String condition(PlanNode.Join join) {
        List<String> probe = names(join.probe());
        List<String> build = names(join.build());
        Function<PlanNode.Join.Key, String> equality =
                key ->
                        show(key.probe(), probe)
                                + (key.nullsMatch() ? " is " : " = ")
                                + show(key.build(), build);
        List<String> keys = Lists.map(join.keys(), equality);
        if (!join.alternatives().isEmpty()) {
            keys.add(String.join(" or ", Lists.map(join.alternatives(), equality)));
        }
        return (keys.isEmpty() ? " without keys" : " on " + String.join(", ", keys))
                + (join.residual().conjuncts().isEmpty()
                        ? ""
                        : " where " + show(join.residual(), Lists.concat(probe, build)));
    }

    /// A column that has no short name goes by its number.
    private List<String> names(PlanNode node) {
        List<String> known =
                switch (node) {
                    case PlanNode.Scan scan ->
                            Lists.map(scan.outputs(), i -> scan.columns().get(i).name());
                    case PlanNode.Receive receive ->
                            names(fragments.get(receive.fragmentId()).root());
                    case PlanNode.Project project -> {
                        List<String> input = names(project.input());
                        yield Lists.map(
                                project.expressions(), expression -> show(expression, input));
                    }
                    case PlanNode.Join join -> {
                        List<String> both = Lists.concat(names(join.probe()), names(join.build()));
                        yield Lists.map(join.outputs(), Lists.append(both, "mark")::get);
                    }
                    case PlanNode.Aggregate aggregate -> {
                        List<String> input = names(aggregate.input());
                        yield Lists.concat(
                                Lists.map(aggregate.keys(), input::get),
                                Lists.map(
                                        aggregate.calls(),
                                        call -> show(call, aggregate.stage(), input)));
                    }
                    case PlanNode.Rollup rollup -> {
                        List<String> input = names(rollup.input());
                        yield Lists.concat(
                                Lists.map(rollup.keys(), key -> show(key, input)),
                                Lists.map(rollup.aggregates(), PartialAggregate::signature));
                    }
                    case PlanNode.Write _ -> List.of();
                    default ->
                            node.inputs().isEmpty() ? List.of() : names(node.inputs().getFirst());
                };
        return Lists.generate(
                node.types().size(),
                i ->
                        i < known.size() && known.get(i).length() <= MAX_NAME_LENGTH
                                ? known.get(i)
                                : "#" + i);
    }

    private static String show(
            AggregateCall call, PlanNode.Aggregate.Stage stage, List<String> names) {
        String arguments = String.join(", ", Lists.map(call.arguments(), names::get));
        String name = call.signature().replaceFirst("\\(.*", "");
        return stage == PlanNode.Aggregate.Stage.FINAL
                ? arguments
                : name + "(" + (call.distinct() ? "distinct " : "") + arguments + ")";
    }
}

package io.coppice.planner;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.IndexLookup;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Site;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.TextFormat;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A plan as one tree, without projections. Under a join, the probe side comes first.
final class PlanOutline {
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
                    "Join " + join.kind() + (join.keys().isEmpty() ? " without keys" : "");
            case PlanNode.Aggregate aggregate -> "Aggregate " + aggregate.stage();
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
                    value == null ? "null" : TextFormat.toString(type, value, ZoneOffset.UTC);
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
}

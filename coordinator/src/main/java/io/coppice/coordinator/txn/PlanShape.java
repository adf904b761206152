package io.coppice.coordinator.txn;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import java.util.List;

/// What a plan's shape lets a [SoleTask] leave out. All but [#OTHER] are one fragment on shards, whose rows
/// the coordinator only passes on. So nothing else in the statement reads, writes or runs statements.
enum PlanShape {
    /// It reads once, by index.
    INDEX_READ,

    /// It adds rows and reads none.
    PLAIN_INSERT,

    /// Any other work of one fragment.
    ONE_FRAGMENT,

    OTHER;

    static PlanShape of(DistributedPlan plan) {
        if (plan.fragments().size() != 2
                || !plan.initPlans().isEmpty()
                || !plan.stages().isEmpty()
                || !plan.sequels().isEmpty()
                || !passesOn(plan.result().root())) {
            return OTHER;
        }
        List<PlanNode> steps = plan.fragments().getFirst().nodes();
        List<PlanNode.Write> writes = Lists.only(steps, PlanNode.Write.class);
        if (Lists.any(steps, step -> step.inputs().size() > 1)) {
            return ONE_FRAGMENT;
        }
        return switch (steps.getLast()) {
            case PlanNode.Scan scan when scan.index() != null && writes.isEmpty() -> INDEX_READ;
            case PlanNode.ValueRows _ when writes.size() == 1 && isPlain(writes.getFirst()) ->
                    PLAIN_INSERT;
            default -> ONE_FRAGMENT;
        };
    }

    private static boolean isPlain(PlanNode.Write write) {
        return write.action() instanceof WriteAction.Insert insert && insert.onConflict() == null;
    }

    private static boolean passesOn(PlanNode step) {
        return switch (step) {
            case PlanNode.Receive _ -> true;
            case PlanNode.Sort sort -> passesOn(sort.input());
            case PlanNode.Aggregate aggregate -> passesOn(aggregate.input());
            case PlanNode.Limit(var input, var offset, var count, _) ->
                    !needsSession(offset) && !needsSession(count) && passesOn(input);
            case PlanNode.Project(var input, var expressions) ->
                    !Lists.any(expressions, PlanShape::needsSession) && passesOn(input);
            default -> false;
        };
    }

    private static boolean needsSession(Expr expression) {
        return expression.contains(Functions::needsSession);
    }
}

package io.coppice.engine.function;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import org.jspecify.annotations.Nullable;

/// How a plan sets off row triggers. The arguments are the table's oid, the event's name, the old row, the new row,
/// and the oids of triggers, each null unless its condition holds. For a partitioned table, whose rows set off the triggers
/// of their own partitions, the ids of the assigned columns come last instead.
public final class TriggerCalls {
    public static final String BEFORE = "fire_before_row(any...)";
    public static final String AFTER = "queue_after_row(any...)";

    private TriggerCalls() {}

    /// Whether a step queues rows, and so must see them all, whoever reads them after it.
    public static boolean queuesRows(PlanNode step) {
        return step instanceof PlanNode.Filter filter
                && filter.condition()
                        .contains(
                                part ->
                                        part instanceof Expr.Call call
                                                && call.signature().equals(AFTER));
    }

    /// Gives the row to go on with, or null to leave it out.
    @SqlFunction(
            value = "fire_before_row(variadic any) any",
            volatility = Volatility.VOLATILE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    public static @Nullable Object before(CallSite site, @Nullable Object[] arguments) {
        return site.service(RoutineRunner.class).fireBeforeRow(site, arguments);
    }

    /// Is always true, so that it can stand in a filter.
    @SqlFunction(
            value = "queue_after_row(variadic any) bool",
            volatility = Volatility.VOLATILE,
            strict = false,
            coordinatorOnly = true,
            internal = true)
    public static boolean after(CallSite site, @Nullable Object[] arguments) {
        site.service(RoutineRunner.class).queueAfterRow(site.argumentTypes(), arguments);
        return true;
    }
}

package io.coppice.coordinator.session;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.PlanNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/// The triggers of a session that are running, each inside the one before.
final class RunningTriggers {
    /// For each, the table of which it may miss rows that PostgreSQL would have written by now.
    private final Deque<Optional<Table>> incomplete = new ArrayDeque<>();

    synchronized int depth() {
        return incomplete.size();
    }

    synchronized void enter(Optional<Table> lacksRows) {
        incomplete.push(lacksRows);
    }

    synchronized void leave() {
        incomplete.pop();
    }

    /// Guards the writes that go in batches, where the planner has not foreseen the read.
    synchronized void requireNoneMissed(DistributedPlan plan, Catalog catalog) {
        for (Optional<Table> each : incomplete) {
            if (each.isPresent()
                    && Lists.any(catalog.withPartitions(each.get()), table -> reads(plan, table))) {
                throw SqlError.unsupported(
                                "reading \"%s\" in its own BEFORE trigger while a statement changes several rows",
                                each.get().name())
                        .hint("Use an AFTER trigger, or change one row at a time.");
            }
        }
    }

    private static boolean reads(DistributedPlan plan, Table table) {
        return plan.allFragments().stream()
                .flatMap(fragment -> fragment.nodes().stream())
                .anyMatch(
                        step ->
                                step instanceof PlanNode.Scan scan
                                        && scan.table().id() == table.oid());
    }
}

package io.coppice.engine.exec;

import io.coppice.engine.expr.Selector;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.vector.BatchSink;

/// WITH RECURSIVE. Rows are passed on as they appear, so a LIMIT above ends an endless recursion.
final class RecursionOperator {
    private final PlanNode.Recursion node;
    private final Task task;
    private final BatchSink sink;
    private final GroupTable seen;

    RecursionOperator(PlanNode.Recursion node, Task task, BatchSink sink) {
        this.node = node;
        this.task = task;
        this.sink = sink;
        seen = new GroupTable(node.types().size());
    }

    boolean produce() {
        try (Workspace.Reservation memory = task.workspace().reserve()) {
            Spool latest = new Spool(task.workspace());
            boolean wanted = collect(node.seed(), latest);
            while (wanted && !latest.isEmpty()) {
                memory.require(
                        seen.retainedBytes(), "The set of rows that a recursive UNION has given");
                try (Spool previous = latest) {
                    task.workTables().put(node.id(), previous);
                    latest = new Spool(task.workspace());
                    wanted = collect(node.step(), latest);
                }
            }
            task.workTables().remove(node.id());
            latest.close();
            return wanted;
        }
    }

    private boolean collect(PlanNode source, Spool rows) {
        BatchSink keep =
                batch -> {
                    rows.add(batch.copy());
                    return sink.accept(batch);
                };
        Selector unseen =
                (batch, out) -> {
                    seen.add(batch);
                    System.arraycopy(seen.firstRows(), 0, out, 0, seen.newGroups());
                    return seen.newGroups();
                };
        return task.produce(
                source,
                Demand.serial(node.distinct() ? RowOperators.filtering(unseen, keep) : keep));
    }
}

package io.coppice.engine.exec;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.expr.Selector;
import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.NonEmptySink;
import java.util.List;
import java.util.function.Consumer;

/// WITH RECURSIVE. Rows are passed on as they appear, so a LIMIT above ends an endless recursion.
///
/// The tasks of a spread recursion go through its rounds together, until none has a new row.
final class RecursionOperator {
    /// Gives every task a row from each task that has work left.
    private static final PlanNode.Shuffle ROLL_CALL =
            new PlanNode.Shuffle(
                    new PlanNode.ValueRows(
                            List.of(List.of(Expr.Constant.TRUE)), List.of(SqlType.BOOL)),
                    new Routing.Broadcast());

    private final PlanNode.Recursion node;
    private final Task task;
    private final NonEmptySink sink;
    private final GroupTable seen;

    /// Each comes after those that it reads.
    private final List<PlanNode.Shuffle> shuffles;

    RecursionOperator(PlanNode.Recursion node, Task task, BatchSink sink) {
        this.node = node;
        this.task = task;
        this.sink = new NonEmptySink(sink);
        seen = new GroupTable(node.types().size());
        shuffles =
                node.step().preorder().reversed().stream()
                        .filter(PlanNode.Shuffle.class::isInstance)
                        .map(PlanNode.Shuffle.class::cast)
                        .toList();
    }

    boolean produce() {
        try (Workspace.Reservation memory = task.workspace().reserve()) {
            Spool latest = collect(node.seed());
            while (node.spread() ? anyTaskHas(latest) : sink.wantsMore() && !latest.isEmpty()) {
                memory.require(
                        seen.retainedBytes(), "The set of rows that a recursive UNION has given");
                try (Spool previous = latest) {
                    task.workTables().put(node.id(), previous);
                    latest = step();
                }
            }
            task.workTables().remove(node.id());
            latest.close();
            return sink.wantsMore();
        }
    }

    /// Shuffles run ahead of their readers, which may skip them, since the other tasks wait for each.
    private Spool step() {
        for (PlanNode.Shuffle shuffle : shuffles) {
            task.shuffled()
                    .put(
                            shuffle,
                            task.inputs().shuffle(shuffle, out -> produceInput(out, shuffle)));
        }
        Spool rows = collect(node.step());
        shuffles.forEach(shuffle -> requireNonNull(task.shuffled().remove(shuffle)).close());
        return rows;
    }

    private void produceInput(BatchSink out, PlanNode.Shuffle shuffle) {
        task.produce(shuffle.input(), RowConsumer.serial(out));
    }

    private boolean anyTaskHas(Spool rows) {
        Consumer<BatchSink> answer =
                out -> {
                    if (!rows.isEmpty()) {
                        RowOperators.values(
                                (PlanNode.ValueRows) ROLL_CALL.input(), task.bindings(), out);
                    }
                };
        try (TaskHost.Share answers = task.inputs().shuffle(ROLL_CALL, answer)) {
            return !answers.replay(_ -> false);
        }
    }

    private Spool collect(PlanNode source) {
        Spool rows = new Spool(task.workspace());
        BatchSink keep =
                batch -> {
                    rows.add(batch.copy());
                    // Other tasks' readers may still want what follows from these rows.
                    return sink.accept(batch) || node.spread();
                };
        Selector unseen =
                (batch, out) -> {
                    seen.add(batch);
                    System.arraycopy(seen.firstRows(), 0, out, 0, seen.newGroups());
                    return seen.newGroups();
                };
        task.produce(
                source,
                RowConsumer.serial(node.distinct() ? RowOperators.filtering(unseen, keep) : keep));
        return rows;
    }
}

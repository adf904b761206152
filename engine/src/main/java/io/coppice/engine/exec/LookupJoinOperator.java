package io.coppice.engine.exec;

import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import java.util.function.UnaryOperator;

/// Joins each batch of outer rows with the rows that an index has for its keys. If many more outer rows
/// come than were planned for, the rest are joined with the whole inner side, so a bad estimate costs little.
final class LookupJoinOperator implements BatchSink {
    /// Batches start small, so that a LIMIT asks for few keys, and double from there.
    private static final int FIRST_BATCH_ROWS = 16;

    private final PlanNode.Join join;
    private final Task task;
    private final RowConsumer consumer;
    private final JoinOperator hashJoin;
    private final UnaryOperator<Batch> outerKeys;
    private final BatchBuilder waiting;
    private final Spool excess;
    private int batchRows = FIRST_BATCH_ROWS;
    private long outerRows;
    private boolean wanted = true;

    private LookupJoinOperator(PlanNode.Join join, RowConsumer consumer, Task task, Spool excess) {
        this.join = join;
        this.task = task;
        this.consumer = consumer;
        this.excess = excess;
        hashJoin = new JoinOperator(join, task);
        outerKeys = Evaluators.projection(join.outerKeys(), task.bindings());
        waiting = new BatchBuilder(join.probe().types());
    }

    static boolean produce(PlanNode.Join join, RowConsumer consumer, Task task) {
        try (Spool excess = new Spool(task.workspace())) {
            return new LookupJoinOperator(join, consumer, task, excess).run();
        }
    }

    private boolean run() {
        ScanHints hints = hashJoin.hintsForProbe(consumer.hints());
        task.produce(join.probe(), RowConsumer.locked(consumer.drivers(), this).withHints(hints));
        lookUpWaiting();
        if (wanted && outerRows > join.maxLookups()) {
            try (BuildSide whole = hashJoin.build(ScanHints.NONE)) {
                return hashJoin.probe(
                        whole, consumer, probing -> excess.replay(task.paced(probing.sink(0))));
            }
        }
        return wanted;
    }

    @Override
    public boolean accept(Batch batch) {
        outerRows += batch.size();
        if (outerRows > join.maxLookups()) {
            excess.add(batch.copy());
            return wanted;
        }
        waiting.append(batch);
        if (waiting.size() >= batchRows || waiting.retainedBytes() > Batch.TARGET_BYTES) {
            lookUpWaiting();
            batchRows = Math.min(Batch.TARGET_ROWS, batchRows * 2);
        }
        return wanted;
    }

    private void lookUpWaiting() {
        if (wanted && waiting.size() > 0) {
            Batch rows = waiting.build();
            try (BuildSide found = rowsFor(outerKeys.apply(rows))) {
                wanted = hashJoin.probe(found, consumer, probing -> probing.sink(0).accept(rows));
            }
        }
        waiting.clear();
    }

    private BuildSide rowsFor(Batch keys) {
        task.setOuterKeys(keys);
        try {
            return hashJoin.build(ScanHints.NONE);
        } finally {
            task.setOuterKeys(null);
        }
    }
}

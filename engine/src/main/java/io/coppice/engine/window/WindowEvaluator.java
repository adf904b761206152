package io.coppice.engine.window;

import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.spill.PagedRows;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Takes rows sorted by partition and order, and passes them on with the window's columns. It holds
/// one partition at a time, or as many small ones as fill a batch.
public final class WindowEvaluator implements BatchSink {
    private final PlanNode.Window window;
    private final List<SqlType> types;
    private final Boundaries partitions;
    private final Environment environment;
    private final Workspace workspace;
    private final Runnable checkpoint;
    private final BatchSink sink;

    /// The first row of each partition that is held.
    private final List<Integer> starts = new ArrayList<>();

    private PagedRows held;

    private long spilledBytes;

    public WindowEvaluator(
            PlanNode.Window window,
            Environment environment,
            Workspace workspace,
            Runnable checkpoint,
            BatchSink sink) {
        this.window = window;
        this.environment = environment;
        this.workspace = workspace;
        this.checkpoint = checkpoint;
        this.sink = sink;
        types = window.input().types();
        partitions = new Boundaries(window.partition().stream().map(SortKey::ascending).toList());
        held = new PagedRows(workspace, types);
    }

    @Override
    public boolean accept(Batch batch) {
        boolean[] startsPartition = partitions.in(batch);
        int lastStart = -1;
        for (int row = 0; row < batch.size(); row++) {
            if (startsPartition[row]) {
                starts.add(held.size() + row);
                lastStart = row;
            }
        }

        boolean wanted = true;
        if (lastStart >= 0) {
            held.add(batch, 0, lastStart);
            starts.removeLast();
            wanted = finish();
            starts.add(0);
        }
        held.add(batch, Math.max(0, lastStart), batch.size());
        return wanted;
    }

    /// Passes on the rows held, which must be whole partitions.
    public boolean finish() {
        starts.add(held.size());
        try (PagedRows rows = held) {
            PeerGroups peers = new PeerGroups(rows, window.order());
            List<CallValues> calls =
                    window.calls().stream().map(call -> new CallValues(call, peers)).toList();
            for (int first = 0; first < rows.size(); first += rows.pageRows()) {
                Batch page = rows.pageOf(first);
                Vector[] results = new Vector[calls.size()];
                for (int i = 0; i < results.length; i++) {
                    results[i] = calls.get(i).over(first, page.size());
                }
                if (!sink.accept(page.withColumns(results))) {
                    return false;
                }
            }
            return true;
        } finally {
            spilledBytes += held.spilledBytes();
            held = new PagedRows(workspace, types);
            starts.clear();
        }
    }

    public long spilledBytes() {
        return spilledBytes;
    }

    /// Computes one call for the rows held, in their order.
    private final class CallValues {
        private static final int ROWS_PER_CHECKPOINT = 256;

        private final SqlType type;
        private final BiFunction<Partition, Integer, @Nullable Object> valueAt;
        private final Iterator<Integer> ends = starts.listIterator(1);
        private final PeerGroups peers;
        private Partition partition;

        CallValues(WindowCall call, PeerGroups peers) {
            this.peers = peers;
            partition = new Partition(peers, 0, 0);
            type = call.type();
            valueAt =
                    switch (call) {
                        case WindowCall.Builtin builtin ->
                                (within, row) -> BuiltinWindows.valueAt(builtin, within, row);
                        case WindowCall.OverFrame(var aggregate, var frame) -> {
                            FrameAggregate running =
                                    new FrameAggregate(aggregate, held, types, environment);
                            yield (within, row) -> running.over(within.frame(frame, row));
                        }
                    };
        }

        Vector over(int first, int count) {
            VectorBuilder results = VectorBuilder.of(type);
            for (int row = first; row < first + count; row++) {
                if (row % ROWS_PER_CHECKPOINT == 0) {
                    checkpoint.run();
                }
                if (row == partition.to) {
                    partition = new Partition(peers, row, ends.next());
                }
                results.append(valueAt.apply(partition, row));
            }
            return results.build();
        }
    }
}

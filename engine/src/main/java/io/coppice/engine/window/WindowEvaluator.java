package io.coppice.engine.window;

import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Takes rows sorted by partition and order, and passes them on with the window's columns. It holds
/// one partition at a time, or as many small ones as fill a batch.
public final class WindowEvaluator implements BatchSink {
    private final PlanNode.Window window;
    private final List<SortKey> partitionKeys;
    private final Environment environment;
    private final Workspace.Reservation memory;
    private final Runnable checkpoint;
    private final BatchSink sink;
    private final BatchBuilder held;

    public WindowEvaluator(
            PlanNode.Window window,
            Environment environment,
            Workspace.Reservation memory,
            Runnable checkpoint,
            BatchSink sink) {
        this.window = window;
        this.environment = environment;
        this.memory = memory;
        this.checkpoint = checkpoint;
        this.sink = sink;
        partitionKeys = window.partition().stream().map(SortKey::ascending).toList();
        held = new BatchBuilder(window.input().types());
    }

    @Override
    public boolean accept(Batch batch) {
        int lastStart = batch.size() - 1;
        while (lastStart > 0 && samePartition(batch, lastStart - 1, lastStart)) {
            lastStart--;
        }
        boolean continuesHeld =
                lastStart == 0
                        && held.size() > 0
                        && VectorOrder.compare(
                                        partitionKeys, held.build(), held.size() - 1, batch, 0)
                                == 0;
        held.append(batch, Rows.all(lastStart), lastStart);
        boolean wanted = continuesHeld || finish();
        held.append(batch, Rows.range(lastStart, batch.size()), batch.size() - lastStart);
        memory.require(held.retainedBytes(), "One partition of a window");
        return wanted;
    }

    /// Passes on the rows held, which must be whole partitions.
    public boolean finish() {
        Batch rows = held.build();
        List<Partition> partitions = new ArrayList<>();
        for (int from = 0, to = 1; from < rows.size(); to++) {
            if (to == rows.size() || !samePartition(rows, from, to)) {
                partitions.add(new Partition(rows, from, to, window.order()));
                from = to;
            }
        }
        Vector[] results =
                window.calls().stream()
                        .map(call -> evaluate(call, rows, partitions))
                        .toArray(Vector[]::new);
        boolean wanted = new BatchBuffer().emit(rows.withColumns(results), null, rows.size(), sink);
        held.clear();
        return wanted;
    }

    private boolean samePartition(Batch rows, int first, int second) {
        return VectorOrder.compare(partitionKeys, rows, first, rows, second) == 0;
    }

    private Vector evaluate(WindowCall call, Batch rows, List<Partition> partitions) {
        BiFunction<Partition, Integer, @Nullable Object> valueAt =
                switch (call) {
                    case WindowCall.Builtin builtin ->
                            (partition, row) -> BuiltinWindows.valueAt(builtin, partition, row);
                    case WindowCall.OverFrame(var aggregate, var frame) -> {
                        FrameAggregate running = new FrameAggregate(aggregate, rows, environment);
                        yield (partition, row) -> running.over(partition.frame(frame, row));
                    }
                };
        VectorBuilder results = VectorBuilder.of(call.type());
        for (Partition partition : partitions) {
            for (int row = partition.from; row < partition.to; row++) {
                if (row % 256 == 0) {
                    checkpoint.run();
                }
                results.append(valueAt.apply(partition, row));
            }
        }
        return results.build();
    }
}

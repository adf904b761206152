package io.coppice.datanode.scan;

import io.coppice.datanode.access.IndexRead;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.access.Storage;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.exec.PerDriver;
import io.coppice.engine.exec.RowConsumer;
import io.coppice.engine.exec.Task;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.VectorBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/// One run of a scan node: prunes segments, then chunks, then reads the rest on the task's threads.
public final class ShardScan {
    /// With fewer chunks than this left, another thread costs more than it saves.
    private static final int CHUNKS_WORTH_SHARING = 4;

    private final ScanRequest request;
    private final RowConsumer demand;
    private final Task task;
    private final ScanCounters counters;
    private final PerDriver<ChunkReader> readers;
    private final AtomicInteger nextChunk = new AtomicInteger();
    private volatile boolean wanted = true;

    private ShardScan(ScanRequest request, RowConsumer demand, Task task, ScanCounters counters) {
        this.request = request;
        this.demand = demand;
        this.task = task;
        this.counters = counters;
        readers =
                new PerDriver<>(
                        demand.drivers(),
                        driver ->
                                new ChunkReader(
                                        request,
                                        demand.fields(),
                                        task,
                                        counters,
                                        demand.sink(driver)));
    }

    /// @return false if the demand wanted no more
    public static boolean produce(
            PlanNode.Scan node, Storage storage, Storage.Site site, RowConsumer demand, Task task) {
        ScanRequest request = ScanRequest.of(node, demand.hints(), task.query());
        ScanCounters counters = new ScanCounters();
        ShardScan scan = new ShardScan(request, demand, task, counters);
        try {
            if (request.filter().isNeverTrue()) {
                return true;
            }
            RowCondition condition =
                    new RowCondition(request.filter(), task.bindings().environment());
            IndexRead read = IndexRead.of(node, task);
            if (read != null) {
                return storage.lookup(
                        site, node.table(), read, node.columns(), condition, scan.filtering());
            }
            ChunkPruner pruner = new ChunkPruner(request, task, counters);
            try (ShardView shard =
                    storage.pin(site, node.table(), node.columns(), condition, pruner::mayMatch)) {
                Candidates candidates = new Candidates(request, shard.table(), task.bindings());
                return scan.read(
                        pruner.chunksOf(shard, candidates),
                        pruner.bufferedChunksOf(shard, candidates));
            }
        } finally {
            task.counters(node).addScan(counters.profile());
        }
    }

    private boolean read(List<Chunk> chunks, List<BufferedChunk> buffered) {
        int leading = countLeading(buffered, chunks);
        readBuffered(buffered.subList(0, leading));
        // One chunk may satisfy a limit or set a boundary, so it goes alone.
        readNext(chunks, 0);
        Parallel.run(
                wanted ? Math.clamp(chunks.size() / CHUNKS_WORTH_SHARING, 1, demand.drivers()) : 0,
                driver -> {
                    while (readNext(chunks, driver)) {
                        task.checkpoint();
                    }
                },
                task.query().cancellation());
        readBuffered(buffered.subList(leading, buffered.size()));
        return wanted;
    }

    /// How many buffered chunks go first: top-K wants a boundary early, and all others the oldest rows.
    private int countLeading(List<BufferedChunk> buffered, List<Chunk> chunks) {
        ScanHints.TopK topK = request.topK();
        if (topK == null || chunks.isEmpty()) {
            return 0;
        }
        Predicate<BufferedChunk> leads =
                chunk ->
                        topK.boundary().order().compare(chunk.best(), chunks.getFirst().best())
                                <= 0;
        return (int) buffered.stream().takeWhile(leads).count();
    }

    /// @return false when there is nothing more to do
    private boolean readNext(List<Chunk> chunks, int driver) {
        int next = nextChunk.getAndIncrement();
        if (!wanted || next >= chunks.size()) {
            return false;
        }
        Chunk chunk = chunks.get(next);
        ScanHints.TopK topK = request.topK();
        if (topK != null && topK.boundary().excludes(chunk.best())) {
            counters.count(ScanCounters.ChunkOutcome.SKIPPED_BY_TOP_K, 1);
        } else if (!readers.get(driver).read(chunk)) {
            wanted = false;
        }
        return true;
    }

    private void readBuffered(List<BufferedChunk> chunks) {
        if (chunks.isEmpty() || !wanted) {
            return;
        }
        BatchSink sink = filtering();
        ScanHints.TopK topK = request.topK();
        for (BufferedChunk chunk : chunks) {
            if (wanted && (topK == null || !topK.boundary().excludes(chunk.best()))) {
                Batch rows = chunk.view().visibleRows(chunk.candidates());
                counters.countBuffered(rows.size());
                wanted = sink.accept(rows);
            }
        }
    }

    /// Takes rows that are already decoded, with all the scan's columns.
    private BatchSink filtering() {
        List<Integer> outputs = request.node().outputs();
        Selector selector =
                Evaluators.boundSelector(request.filter(), task.bindings().environment());
        VectorBuffer selection = new VectorBuffer();
        BatchBuffer kept = new BatchBuffer();
        BatchSink sink = demand.sink(0);
        return batch -> {
            task.checkpoint();
            int[] rows = selection.starts(batch.size());
            int count = batch.size() == 0 ? 0 : selector.select(batch, rows);
            counters.countRows(batch.size(), count);
            return count == 0 || sink.accept(kept.keep(batch.select(outputs), rows, count));
        };
    }
}

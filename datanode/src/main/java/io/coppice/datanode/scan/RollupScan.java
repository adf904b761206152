package io.coppice.datanode.scan;

import io.coppice.datanode.access.BufferView;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.segment.Partials;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.aggregate.PartialAggregator;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.exec.PerDriver;
import io.coppice.engine.exec.RowConsumer;
import io.coppice.engine.exec.Task;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.ProjectionRead;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One run of a rollup node. The parts of segments whose rows the statement all sees come from the projection. Other
/// chunks and the buffer are read, and aggregated here.
public final class RollupScan {
    private static final int PIECES_WORTH_SHARING = 4;

    /// A thread passes its groups on when they take this much, so they need no share of the query's memory.
    private static final long MAX_HEAP_BYTES = 2L << 20;

    private final PlanNode.Rollup node;
    private final RowConsumer demand;
    private final Task task;
    private final ScanCounters counters = new ScanCounters();
    private final PerDriver<Driver> drivers;
    private final List<Predicate<Driver>> pieces = new ArrayList<>();
    private final List<Segment> retained = new ArrayList<>();
    private final AtomicInteger nextPiece = new AtomicInteger();
    private volatile boolean wanted = true;

    /// Where the rows are that a filter takes, among those which no group is read for.
    private final class RowSource {
        final ScanRequest request;
        final ChunkPruner pruner;
        final PerDriver<ChunkReader> readers;

        RowSource(Expr filter) {
            request = new ScanRequest(node.input(), task.bindings().bind(filter), ScanHints.NONE);
            pruner = new ChunkPruner(request, task, counters);
            readers =
                    new PerDriver<>(
                            demand.drivers(),
                            number ->
                                    new ChunkReader(request, task, counters, drivers.get(number)));
        }

        boolean mayMatch(Segment segment, int chunk) {
            return pruner.mayMatch(
                    new StoredSummaries(request, segment, chunk, chunk != StoredSummaries.WHOLE));
        }

        /// Returns whether the chunk is to be read.
        boolean add(SegmentView view, int index) {
            if (!mayMatch(view.segment(), index)) {
                return false;
            }
            Chunk chunk = new Chunk(view, index, new BitSet(), null, null);
            return pieces.add(driver -> readers.get(driver.number).read(chunk));
        }
    }

    /// One thread's share of the work, which takes the table's rows.
    private final class Driver implements BatchSink {
        final int number;
        final BatchSink output;
        private @Nullable PartialAggregator groups;

        Driver(int number) {
            this.number = number;
            output = demand.sink(number);
        }

        @Override
        public boolean accept(Batch rows) {
            if (groups == null) {
                groups = new PartialAggregator(node.keys(), node.aggregates(), task.bindings());
            }
            groups.add(rows);
            return groups.retainedBytes() < MAX_HEAP_BYTES || flush();
        }

        boolean flush() {
            return groups == null || groups.flush(output);
        }
    }

    private RollupScan(PlanNode.Rollup node, RowConsumer demand, Task task) {
        this.node = node;
        this.demand = demand;
        this.task = task;
        drivers = new PerDriver<>(demand.drivers(), Driver::new);
    }

    /// @return false if the demand wanted no more
    public static boolean produce(
            PlanNode.Rollup node,
            Storage storage,
            Storage.Site site,
            RowConsumer demand,
            Task task) {
        RollupScan scan = new RollupScan(node, demand, task);
        ProjectionRead read = node.read();
        BucketFilter filter = read == null ? null : BucketFilter.of(read, task.bindings());
        boolean wanted =
                (read == null || filter == null)
                        ? task.produce(
                                node.input(),
                                new RowConsumer(
                                        demand.drivers(), scan.drivers::get, ScanHints.NONE))
                        : scan.read(read, filter, storage, site);
        return wanted && scan.drivers.all().stream().allMatch(Driver::flush);
    }

    private boolean read(
            ProjectionRead read, BucketFilter filter, Storage storage, Storage.Site site) {
        PlanNode.Scan scan = node.input();
        try {
            RowSource rows = new RowSource(scan.filter());
            if (rows.request.filter().isNeverTrue()) {
                return true;
            }
            RowCondition condition =
                    new RowCondition(rows.request.filter(), task.bindings().environment());
            try (ShardView shard =
                    storage.pin(
                            site, scan.table(), scan.columns(), condition, rows.pruner::mayMatch)) {
                long start = System.nanoTime();
                addSegments(shard, read.oid(), filter, rows);
                addBuffer(shard, rows);
                counters.countPruning(System.nanoTime() - start);
                Parallel.run(
                        Math.clamp(pieces.size() / PIECES_WORTH_SHARING, 1, demand.drivers()),
                        this::work,
                        task.query().cancellation());
                return wanted;
            }
        } finally {
            retained.forEach(Segment::release);
            task.counters(scan).addScan(counters.profile());
        }
    }

    private void work(int driver) {
        for (int next = nextPiece.getAndIncrement();
                wanted && next < pieces.size();
                next = nextPiece.getAndIncrement()) {
            task.checkpoint();
            if (!pieces.get(next).test(drivers.get(driver))) {
                wanted = false;
            }
        }
    }

    private void addSegments(
            ShardView shard, long projection, BucketFilter filter, RowSource rows) {
        PerDriver<PartialsReader> readers =
                new PerDriver<>(
                        demand.drivers(),
                        _ ->
                                new PartialsReader(
                                        node,
                                        filter.groups(),
                                        task.bindings().environment(),
                                        counters));
        List<Expr> cut = filter.cutBuckets();
        RowSource inCutBuckets =
                cut.isEmpty()
                        ? null
                        : new RowSource(
                                new Expr.And(
                                        List.of(
                                                cut.size() == 1 ? cut.getFirst() : new Expr.Or(cut),
                                                node.input().filter())));
        for (SegmentView view : shard.segments()) {
            int chunks = view.segment().chunkCount();
            counters.countSegment(chunks);
            if (rows.mayMatch(view.segment(), StoredSummaries.WHOLE)) {
                addChunks(view, addPartials(view, projection, readers), rows, inCutBuckets);
            } else {
                counters.count(ScanCounters.ChunkOutcome.SKIPPED_BY_MIN_MAX, chunks);
            }
        }
    }

    /// Returns the chunks that the groups stand for.
    private BitSet addPartials(
            SegmentView view, long projection, PerDriver<PartialsReader> readers) {
        BitSet answered = new BitSet();
        Partials partials = view.partials(projection);
        if (partials == null || !partials.file().retain()) {
            return answered;
        }
        retained.add(partials.file());
        for (Partials.Part part : visibleParts(view, partials)) {
            answered.set(part.firstChunk(), part.endChunk());
            pieces.add(
                    driver -> {
                        try {
                            return readers.get(driver.number)
                                    .read(partials.file(), part, driver.output);
                        } catch (SqlError error) {
                            if (error.state() != SqlState.DATA_CORRUPTED) {
                                throw error;
                            }
                            // Some groups may have been passed on, so the rows are for the next
                            // attempt to read.
                            view.discardPartials(projection);
                            throw SqlError.of(
                                    SqlState.RESTART_STATEMENT,
                                    "could not read a projection: %s",
                                    error.getMessage());
                        }
                    });
        }
        return answered;
    }

    private static List<Partials.Part> visibleParts(SegmentView view, Partials partials) {
        if (view.whollyVisible()) {
            return partials.whole() == null ? partials.parts() : List.of(partials.whole());
        }
        return Lists.filter(
                partials.parts(),
                part ->
                        IntStream.range(part.firstChunk(), part.endChunk())
                                .allMatch(chunk -> view.hidden(chunk) == null));
    }

    private void addChunks(
            SegmentView view, BitSet answered, RowSource rows, @Nullable RowSource inCutBuckets) {
        Segment segment = view.segment();
        int whollyAnswered = answered.cardinality();
        if (inCutBuckets != null && inCutBuckets.mayMatch(segment, StoredSummaries.WHOLE)) {
            for (int chunk = answered.nextSetBit(0);
                    chunk >= 0;
                    chunk = answered.nextSetBit(chunk + 1)) {
                whollyAnswered -= inCutBuckets.add(view, chunk) ? 1 : 0;
            }
        }
        counters.count(ScanCounters.ChunkOutcome.ANSWERED, whollyAnswered);
        for (int chunk = answered.nextClearBit(0);
                chunk < segment.chunkCount();
                chunk = answered.nextClearBit(chunk + 1)) {
            if (!rows.add(view, chunk)) {
                counters.count(ScanCounters.ChunkOutcome.SKIPPED_BY_MIN_MAX, 1);
            }
        }
    }

    /// As one piece, since its chunks are small.
    private void addBuffer(ShardView shard, RowSource rows) {
        List<BufferView> chunks = Lists.filter(shard.buffered(), rows.pruner::mayMatch);
        if (!chunks.isEmpty()) {
            pieces.addFirst(driver -> readBuffer(chunks, rows.request.filter(), driver));
        }
    }

    private boolean readBuffer(List<BufferView> chunks, Expr filter, BatchSink sink) {
        Selector selector = Evaluators.boundSelector(filter, task.bindings().environment());
        VectorBuffer selection = new VectorBuffer();
        BatchBuffer kept = new BatchBuffer();
        for (BufferView chunk : chunks) {
            Batch batch = chunk.visibleRows(null);
            int[] passing = selection.starts(batch.size());
            int count = batch.size() == 0 ? 0 : selector.select(batch, passing);
            counters.countBuffered(batch.size());
            counters.countRows(batch.size(), count);
            if (count > 0 && !sink.accept(kept.keep(batch, passing, count))) {
                return false;
            }
        }
        return true;
    }
}

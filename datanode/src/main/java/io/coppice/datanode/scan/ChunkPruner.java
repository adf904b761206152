package io.coppice.datanode.scan;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.BufferView;
import io.coppice.datanode.access.SegmentView;
import io.coppice.datanode.access.ShardView;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.exec.Task;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Bounds;
import io.coppice.engine.prune.ColumnFacts;
import io.coppice.engine.prune.PruningPredicates;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.prune.TopKBoundary;
import io.coppice.engine.prune.TruthValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Judges a shard's segments, then their chunks, and lists the chunks that are left to read.
final class ChunkPruner {
    private final ScanRequest request;
    private final Task task;
    private final ScanCounters counters;
    private final boolean usesSummaries;
    private final List<PruningPredicates.ChunkTest> predicates;
    private final @Nullable Bounds topKey;
    private final List<Chunk> chunks = new ArrayList<>();

    ChunkPruner(ScanRequest request, Task task, ScanCounters counters) {
        this.request = request;
        this.task = task;
        this.counters = counters;
        usesSummaries = task.query().enabled("chunk_pruning");
        Environment environment = task.bindings().environment();
        PruningPredicates compiler = new PruningPredicates(environment);
        predicates =
                request.terms().stream().map(term -> testOf(term.condition(), compiler)).toList();
        ScanHints.TopK topK = request.topK();
        topKey = topK == null ? null : Bounds.of(task.bindings().bind(topK.key()), environment);
    }

    private PruningPredicates.ChunkTest testOf(Expr condition, PruningPredicates compiler) {
        return usesSummaries ? compiler.compile(condition) : _ -> TruthValues.ANY;
    }

    /// In the order to read them: the most promising first under top-K, and else as stored.
    List<Chunk> chunksOf(ShardView shard, Candidates candidates) {
        long start = System.nanoTime();
        Index projection = projectionOf(shard.table());
        for (SegmentView stored : shard.segments()) {
            SegmentView projected = projection == null ? null : stored.projection(projection.oid());
            if (projection != null && projected != null) {
                counters.useProjection(projection.name());
            }
            test(projected == null ? stored : projected, candidates);
            task.checkpoint();
        }
        ScanHints.TopK topK = request.topK();
        if (topK != null) {
            chunks.sort(Comparator.comparing(Chunk::best, topK.boundary().order()));
        }
        counters.countPruning(System.nanoTime() - start);
        return chunks;
    }

    /// As [#chunksOf], for the rows that are in no segment.
    List<BufferedChunk> bufferedChunksOf(ShardView shard, Candidates candidates) {
        List<BufferedChunk> left = new ArrayList<>();
        for (BufferView view : shard.buffered()) {
            ScanCounters.ChunkOutcome fate =
                    fateOf(view, new BitSet(), view::whollyVisible, view.rowCount());
            if (fate == ScanCounters.ChunkOutcome.READ) {
                left.add(new BufferedChunk(view, candidates.among(view), bestOf(view)));
            }
        }
        ScanHints.TopK topK = request.topK();
        if (topK != null) {
            left.sort(Comparator.comparing(BufferedChunk::best, topK.boundary().order()));
        }
        return left;
    }

    private void test(SegmentView view, Candidates candidates) {
        Segment segment = view.segment();
        counters.countSegment(segment.chunkCount());
        BitSet settledEverywhere = new BitSet();
        ColumnFacts whole = new StoredSummaries(request, segment, StoredSummaries.WHOLE, false);
        ScanCounters.ChunkOutcome fate =
                fateOf(whole, settledEverywhere, view::whollyVisible, segment.rowCount());
        if (fate != ScanCounters.ChunkOutcome.READ) {
            counters.count(fate, segment.chunkCount());
            return;
        }
        boolean hasBlooms =
                request.node().columns().stream()
                        .map(column -> segment.column(column.id()))
                        .anyMatch(stored -> stored != null && stored.hasBloomFilters());
        RoaringBitmap left = candidates.among(view);
        BitSet proven = left == null ? new BitSet() : candidates.provenTerms();
        for (int index = 0; index < segment.chunkCount(); index++) {
            int[] rows = left == null ? null : rowsInChunk(left, index);
            if (rows != null && rows.length == 0) {
                counters.uncountChunk();
            } else {
                test(view, index, (BitSet) settledEverywhere.clone(), rows, proven, hasBlooms);
            }
        }
    }

    private static int[] rowsInChunk(RoaringBitmap positions, int chunk) {
        long first = (long) chunk * Segment.CHUNK_ROWS;
        int[] rows = positions.selectRange(first, first + Segment.CHUNK_ROWS).toArray();
        Arrays.setAll(rows, i -> rows[i] % Segment.CHUNK_ROWS);
        return rows;
    }

    private void test(
            SegmentView view,
            int index,
            BitSet settled,
            int @Nullable [] candidates,
            BitSet proven,
            boolean hasBlooms) {
        Segment segment = view.segment();
        ColumnFacts facts = new StoredSummaries(request, segment, index, false);
        ScanCounters.ChunkOutcome fate =
                fateOf(facts, settled, () -> view.hidden(index) == null, segment.rowsIn(index));
        if (fate == ScanCounters.ChunkOutcome.READ && hasBlooms) {
            ColumnFacts withBlooms = new StoredSummaries(request, segment, index, true);
            fate =
                    !mayMatch(withBlooms, settled)
                            ? ScanCounters.ChunkOutcome.SKIPPED_BY_BLOOM
                            : mayJoin(withBlooms)
                                    ? fate
                                    : ScanCounters.ChunkOutcome.SKIPPED_BY_JOIN;
        }
        if (fate != ScanCounters.ChunkOutcome.READ) {
            counters.count(fate, 1);
            return;
        }
        settled.or(proven); // Only now, since these hold for the candidates alone.
        chunks.add(new Chunk(view, index, settled, candidates, bestOf(facts)));
    }

    private TopKBoundary.@Nullable Mark bestOf(ColumnFacts facts) {
        ScanHints.TopK topK = request.topK();
        Summary keys = topKey == null ? null : topKey.over(facts);
        return topK == null || keys == null ? null : topK.boundary().best(keys);
    }

    private ScanCounters.ChunkOutcome fateOf(
            ColumnFacts facts, BitSet settled, BooleanSupplier whollyVisible, long rows) {
        if (!mayMatch(facts, settled)) {
            return ScanCounters.ChunkOutcome.SKIPPED_BY_MIN_MAX;
        }
        if (!mayJoin(facts)) {
            return ScanCounters.ChunkOutcome.SKIPPED_BY_JOIN;
        }
        ScanHints.SummarySink answers = request.hints().summaries();
        boolean answered =
                answers != null
                        && settled.cardinality() == predicates.size()
                        && whollyVisible.getAsBoolean()
                        && answers.offer(rows, facts::summary);
        return answered ? ScanCounters.ChunkOutcome.ANSWERED : ScanCounters.ChunkOutcome.READ;
    }

    /// False only if none of these rows meets the filter.
    boolean mayMatch(ColumnFacts facts) {
        return mayMatch(facts, new BitSet());
    }

    /// Adds the terms that all rows meet to `settled`.
    private boolean mayMatch(ColumnFacts facts, BitSet settled) {
        for (int term = settled.nextClearBit(0);
                term < predicates.size();
                term = settled.nextClearBit(term + 1)) {
            TruthValues outcomes = predicates.get(term).over(facts);
            if (!outcomes.mayBeTrue()) {
                return false;
            }
            settled.set(term, outcomes.alwaysTrue());
        }
        return true;
    }

    private boolean mayJoin(ColumnFacts facts) {
        for (ScanHints.JoinKey key : request.hints().joinKeys()) {
            long[] hashes = key.filter().hashes();
            if (!key.filter().mayMatch(facts.summary(key.column()))
                    || (hashes != null && !facts.mayContainAny(key.column(), hashes))) {
                return false;
            }
        }
        return true;
    }

    /// A projection that has all the columns, and is sorted by one that the scan can prune by.
    private @Nullable Index projectionOf(Table table) {
        List<Index> projections = table.indexes(Index.Kind.PROJECTION);
        if (projections.isEmpty()
                || request.node().inverted() != null
                || !task.query().enabled("projections")) {
            return null;
        }
        BitSet hinted = new BitSet();
        request.hints().joinKeys().forEach(key -> hinted.set(key.column()));
        Optional.ofNullable(request.topK()).ifPresent(topK -> hinted.or(topK.key().columns()));
        return Stream.of(request.filter().columns(), hinted)
                .flatMap(columns -> projections.stream().filter(index -> serves(index, columns)))
                .findFirst()
                .orElse(null);
    }

    private boolean serves(Index projection, BitSet pruningColumns) {
        Integer leading = projection.keys().getFirst().columnId();
        return pruningColumns.stream()
                        .anyMatch(column -> Objects.equals(request.column(column).id(), leading))
                && request.node().columns().stream()
                        .allMatch(column -> isInProjection(column, projection));
    }

    private static boolean isInProjection(StoredColumn column, Index projection) {
        return column.equals(StoredColumn.ROW_ID) || projection.columns().contains(column.id());
    }
}

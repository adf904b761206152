package io.coppice.datanode.scan;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.exec.Task;
import io.coppice.engine.prune.FieldReads;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads chunks for one thread in two phases: narrows the rows filter by filter, and only then decodes
/// the wanted columns of those that are left.
final class ChunkReader {
    private final ScanCounters counters;
    private final BatchSink sink;
    private final OutputReader outputs;

    /// These cannot fail, so they go in the order that has proved cheapest.
    private final List<RowFilter> movable = new ArrayList<>();

    /// These see only rows that passed all terms written before them, as a guard expects.
    private final List<RowFilter> fixed = new ArrayList<>();

    /// Empty until some rows are dropped, which after an index may be never.
    private int[] rows = {};

    ChunkReader(ScanRequest request, Task task, ScanCounters counters, BatchSink sink) {
        this(request, null, task, counters, sink);
    }

    ChunkReader(
            ScanRequest request,
            @Nullable FieldReads fields,
            Task task,
            ScanCounters counters,
            BatchSink sink) {
        this.counters = counters;
        this.sink = sink;
        outputs =
                new OutputReader(
                        request.node().outputs().stream().map(request::column).toList(), fields);
        List<ScanRequest.Term> terms = request.terms();
        for (int number = 0; number < terms.size(); number++) {
            TermFilter filter = new TermFilter(number, terms.get(number), request, task.bindings());
            (filter.mayFail() ? fixed : movable).add(filter);
        }
        for (ScanHints.JoinKey key : request.hints().joinKeys()) {
            if (key.filter().filtersRows()) {
                movable.add(HintFilter.ofJoin(request.column(key.column()), key.filter()));
            }
        }
        ScanHints.TopK topK = request.topK();
        if (topK != null && ScanHints.columnOf(topK.key()) >= 0) {
            fixed.add(
                    HintFilter.ofTopK(
                            request.column(ScanHints.columnOf(topK.key())), topK.boundary()));
        }
    }

    /// @return false if the sink wanted no more
    boolean read(Chunk chunk) {
        int[] candidates = chunk.candidates();
        int total = candidates == null ? chunk.segment().rowsIn(chunk.index()) : candidates.length;
        movable.sort(Comparator.comparingDouble(RowFilter::costPerRowDropped));
        Selection kept = filter(fixed, chunk, filter(movable, chunk, visibleRows(chunk, total)));
        counters.countRead(chunk.segment());
        counters.countRows(total, kept.count());
        int sliceRows = chunk.segment().rowsPerBatch();
        for (int from = 0; from < kept.count(); from += sliceRows) {
            Selection slice =
                    new Selection(kept.rows(), from, Math.min(sliceRows, kept.count() - from));
            if (!sink.accept(outputs.read(chunk.segment(), chunk.index(), slice))) {
                return false;
            }
        }
        return true;
    }

    private Selection filter(List<RowFilter> filters, Chunk chunk, Selection candidates) {
        Selection kept = candidates;
        for (int i = 0; i < filters.size() && kept.count() > 0; i++) {
            if (filters.get(i).appliesTo(chunk)) {
                rows = Rows.room(rows, Segment.CHUNK_ROWS);
                kept = filters.get(i).filter(chunk, kept, rows);
            }
        }
        return kept;
    }

    private Selection visibleRows(Chunk chunk, int total) {
        long[] hidden = chunk.view().hidden(chunk.index());
        int[] candidates = chunk.candidates();
        if (hidden == null) {
            return candidates == null ? Selection.all(total) : new Selection(candidates, 0, total);
        }
        rows = Rows.room(rows, Segment.CHUNK_ROWS);
        int count = 0;
        for (int i = 0; i < total; i++) {
            int row = candidates == null ? i : candidates[i];
            rows[count] = row;
            count += (int) (~hidden[row >>> 6] >>> row) & 1;
        }
        return new Selection(rows, 0, count);
    }
}

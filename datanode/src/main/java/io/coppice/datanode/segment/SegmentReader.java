package io.coppice.datanode.segment;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// Reads chosen columns of segments as batches, for one thread. Each batch overwrites the one before.
public final class SegmentReader {
    private final List<StoredColumn> columns;
    private final List<ColumnReader> readers;

    public SegmentReader(List<StoredColumn> columns) {
        this.columns = columns;
        readers = Lists.map(columns, ColumnReader::new);
    }

    public Batch readChunk(Segment segment, int chunk) {
        return read(segment, chunk, Selection.all(segment.rowsIn(chunk)));
    }

    public Batch read(Segment segment, int chunk, Selection selection) {
        Vector[] vectors = new Vector[readers.size()];
        Arrays.setAll(vectors, i -> readers.get(i).read(segment, chunk, selection));
        return new Batch(selection.count(), vectors);
    }

    /// The rows at `positions`, in that order. Rising runs within a chunk are read together.
    public Batch readPositions(Segment segment, int[] positions, int count) {
        BatchBuilder rows = new BatchBuilder(columns.stream().map(StoredColumn::type).toList());
        int[] inChunk = new int[count];
        Arrays.setAll(inChunk, i -> positions[i] % Segment.CHUNK_ROWS);
        for (int from = 0; from < count; ) {
            int chunk = positions[from] / Segment.CHUNK_ROWS;
            int to = from + 1;
            while (to < count
                    && positions[to] > positions[to - 1]
                    && positions[to] / Segment.CHUNK_ROWS == chunk) {
                to++;
            }
            rows.append(read(segment, chunk, new Selection(inChunk, from, to - from)));
            from = to;
        }
        return rows.build();
    }
}

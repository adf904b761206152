package io.coppice.datanode.segment;

import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One segment's file of an aggregate projection. It has the groups of each part of the segment, and then perhaps
/// those of the whole. The keys and states are its columns from id 0 on.
///
/// @param parts in order. Chunks whose rows made an expression fail are in none
/// @param whole the same as all the parts together in fewer rows, or null
public record Partials(Segment file, List<Part> parts, @Nullable Part whole) {
    public static final StoredColumn FIRST_CHUNK =
            new StoredColumn(-101, "first_chunk", SqlType.INT4, null);
    public static final StoredColumn END_CHUNK =
            new StoredColumn(-102, "end_chunk", SqlType.INT4, null);

    /// Some rows of the file, which stand for some chunks of the segment. Neither range includes its end.
    public record Part(int firstChunk, int endChunk, int firstRow, int endRow) {}

    /// @throws SqlError XX001 if any of the file is damaged
    public static Partials of(Segment file) {
        file.verify();
        List<Part> parts = partsOf(file);
        boolean hasWhole = parts.size() > 1 && parts.getLast().firstChunk() == 0;
        Part whole = hasWhole ? parts.removeLast() : null;
        return new Partials(file, List.copyOf(parts), whole);
    }

    private static List<Part> partsOf(Segment file) {
        List<Part> parts = new ArrayList<>();
        SegmentReader reader = new SegmentReader(List.of(FIRST_CHUNK, END_CHUNK));
        int position = 0;
        for (int chunk = 0; chunk < file.chunkCount(); chunk++) {
            Batch rows = reader.readChunk(file, chunk);
            long[] firsts = ((LongVector) rows.column(0)).values();
            long[] ends = ((LongVector) rows.column(1)).values();
            for (int row = 0; row < rows.size(); row++, position++) {
                boolean goesOn = !parts.isEmpty() && parts.getLast().firstChunk() == firsts[row];
                int firstRow = goesOn ? parts.removeLast().firstRow() : position;
                parts.add(new Part((int) firsts[row], (int) ends[row], firstRow, position + 1));
            }
        }
        return parts;
    }

    public static StoredColumn column(int position, SqlType type) {
        return new StoredColumn(position, "column" + position, type, null);
    }
}

package io.coppice.datanode.segment;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a segment file says about itself.
///
///     file = magic:i32 format:i32 block* footer footerLength:i32 footerChecksum:i32 magic:i32
///
/// @param idOrder positions in the order of their row ids, where that is not the stored order
/// @param chunkHeapBytes roughly the heap that the largest chunk takes when decoded
@Stored(fields = "rows columns idOrder chunkHeapBytes")
record Footer(int rows, List<Column> columns, @Nullable Column idOrder, long chunkHeapBytes) {
    static final int MAGIC = 0x47455343;
    static final int FORMAT = 1;

    /// The id of a column that belongs to the file, not to the table.
    static final int NO_COLUMN_ID = Integer.MIN_VALUE;

    static final int TRAILER_BYTES = 3 * Integer.BYTES;

    /// The lists and arrays have one item for each chunk.
    ///
    /// @param bounds the least and the greatest value of each chunk, and whether both are exact
    /// @param distinctSketch a compact HyperLogLog sketch of the values' hashes
    @Stored(fields = "id type blocks nullCounts bounds blooms distinctSketch fields")
    record Column(
            int id,
            SqlType type,
            Blocks blocks,
            int[] nullCounts,
            Batch bounds,
            @Nullable Blocks blooms,
            byte[] distinctSketch,
            List<Field> fields) {}

    /// A common field of a `jsonb` column.
    ///
    /// @param text its values as `->>` gives them
    /// @param numbers those of its values that are numbers, and null for the others
    @Stored(fields = "path text numbers")
    record Field(List<String> path, Column text, Column numbers) {}

    @Stored(fields = "offsets lengths checksums")
    record Blocks(long[] offsets, int[] lengths, int[] checksums) {}
}

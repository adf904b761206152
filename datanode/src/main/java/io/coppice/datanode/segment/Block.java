package io.coppice.datanode.segment;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Dictionary;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// The parsed header of one column of one chunk; see [BlockEncoder] for the layout.
sealed interface Block {
    /// The null bitmap, if any row is null.
    @Nullable MemorySegment nulls();

    record Longs(@Nullable MemorySegment nulls, int scale, StoredLongs values) implements Block {}

    record Strings(@Nullable MemorySegment nulls, StoredStrings values) implements Block {}

    /// Coded by a dictionary that runs on from `firstChunk`.
    ///
    /// @param entries those that this chunk adds, from the code `base` on
    record Shared(
            @Nullable MemorySegment nulls,
            int firstChunk,
            int base,
            StoredStrings entries,
            StoredLongs codes)
            implements Block {}

    /// @param decoded the dictionary, if it is small enough to keep on the heap
    record Coded(
            @Nullable MemorySegment nulls,
            StoredStrings entries,
            @Nullable Dictionary decoded,
            StoredLongs codes)
            implements Block {
        private static final int MAX_KEPT_BYTES = 1 << 10;

        Dictionary dictionary() {
            return decoded != null ? decoded : decode(entries);
        }

        private static Dictionary decode(StoredStrings entries) {
            return new Dictionary(
                    entries.read(
                            SqlType.BYTEA,
                            Selection.all(entries.count()),
                            null,
                            new StoredStrings.Output(),
                            new ReadBuffers()),
                    entries.count());
        }
    }

    static Block parse(MemorySegment block, int rows, boolean hasNulls) {
        long start = hasNulls ? Math.ceilDiv(rows, Byte.SIZE) : 0;
        MemorySegment nulls = hasNulls ? block.asSlice(0, start) : null;
        return switch (block.get(ByteLayouts.I8, start)) {
            case BlockEncoder.LONGS ->
                    new Longs(
                            nulls,
                            block.get(ByteLayouts.U16, start + 1),
                            StoredLongs.at(block, start + 1 + Character.BYTES, rows));
            case BlockEncoder.DICTIONARY -> {
                StoredStrings entries =
                        StoredStrings.at(
                                block,
                                start + 1 + Integer.BYTES,
                                block.get(ByteLayouts.I32, start + 1));
                Dictionary decoded =
                        entries.end() - start <= Coded.MAX_KEPT_BYTES
                                ? Coded.decode(entries)
                                : null;
                yield new Coded(
                        nulls, entries, decoded, StoredLongs.at(block, entries.end(), rows));
            }
            case SharedDictionaryWriter.SHARED -> {
                StoredStrings entries =
                        StoredStrings.at(
                                block,
                                start + 1 + 3 * Integer.BYTES,
                                block.get(ByteLayouts.I32, start + 1 + 2 * Integer.BYTES));
                yield new Shared(
                        nulls,
                        block.get(ByteLayouts.I32, start + 1),
                        block.get(ByteLayouts.I32, start + 1 + Integer.BYTES),
                        entries,
                        StoredLongs.at(block, entries.end(), rows));
            }
            default -> new Strings(nulls, StoredStrings.at(block, start, rows));
        };
    }
}

package io.coppice.datanode.segment;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.vector.Rows;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Heap arrays that one reader copies mapped bytes into. Loops over arrays are vectorized and warm
/// up far sooner than loops over a mapping, which outweighs the copy.
final class ReadBuffers {
    private byte[] bytes = {};
    private short[] shorts = {};
    private int[] ints = {};
    private long[] words = {};
    private StoredStrings.@Nullable Output strings;

    StoredStrings.Output strings() {
        strings = strings != null ? strings : new StoredStrings.Output();
        return strings;
    }

    byte[] bytes(MemorySegment source, long offset, int count) {
        if (bytes.length < count) {
            bytes = new byte[Math.max(count, bytes.length * 2)];
        }
        MemorySegment.copy(source, ByteLayouts.I8, offset, bytes, 0, count);
        return bytes;
    }

    short[] shorts(MemorySegment source, long offset, int count) {
        if (shorts.length < count) {
            shorts = new short[Math.max(count, shorts.length * 2)];
        }
        MemorySegment.copy(source, ByteLayouts.I16, offset, shorts, 0, count);
        return shorts;
    }

    int[] ints(MemorySegment source, long offset, int count) {
        ints = Rows.room(ints, count);
        MemorySegment.copy(source, ByteLayouts.I32, offset, ints, 0, count);
        return ints;
    }

    /// Has room for 64 more values of four bytes.
    long[] words(MemorySegment source, long offset, int byteCount) {
        int whole = byteCount / Long.BYTES;
        if (words.length < whole + Integer.SIZE + 1) {
            words = new long[whole + Integer.SIZE + 1];
        }
        MemorySegment.copy(source, ByteLayouts.I64, offset, words, 0, whole);
        int rest = byteCount % Long.BYTES;
        words[whole] = ByteWords.head(bytes(source, offset + byteCount - rest, rest), 0, rest);
        return words;
    }
}

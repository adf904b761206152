package io.coppice.datanode.segment;

import io.coppice.engine.vector.Rows;
import java.lang.foreign.MemorySegment;

/// Heap arrays that one reader copies mapped bytes into. Loops over arrays are vectorized and warm
/// up far sooner than loops over a mapping, which outweighs the copy.
final class Scratch {
    private byte[] bytes = {};
    private char[] chars = {};
    private int[] ints = {};

    byte[] bytes(MemorySegment source, long offset, int count) {
        if (bytes.length < count) {
            bytes = new byte[Math.max(count, bytes.length * 2)];
        }
        MemorySegment.copy(source, Layouts.I8, offset, bytes, 0, count);
        return bytes;
    }

    char[] chars(MemorySegment source, long offset, int count) {
        if (chars.length < count) {
            chars = new char[Math.max(count, chars.length * 2)];
        }
        MemorySegment.copy(source, Layouts.U16, offset, chars, 0, count);
        return chars;
    }

    int[] ints(MemorySegment source, long offset, int count) {
        ints = Rows.room(ints, count);
        MemorySegment.copy(source, Layouts.I32, offset, ints, 0, count);
        return ints;
    }
}

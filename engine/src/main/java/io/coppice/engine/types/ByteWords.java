package io.coppice.engine.types;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Looks at eight bytes at a time. A mark is the high bit of a byte's place in a word.
public final class ByteWords {
    public static final long ALL_MARKS = 0x8080808080808080L;

    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private ByteWords() {}

    /// The eight bytes from `index`, with the first as the lowest.
    public static long at(byte[] array, int index) {
        return (long) WORDS.get(array, index);
    }

    public static void put(byte[] array, int index, long word) {
        WORDS.set(array, index, word);
    }

    public static long repeat(int value) {
        return 0x0101010101010101L * (value & 0xFF);
    }

    /// Marks the bytes that are zero.
    public static long zeros(long word) {
        return ~(((word & ~ALL_MARKS) + ~ALL_MARKS) | word) & ALL_MARKS;
    }

    /// The place of the first mark, or eight if there is none.
    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /// Keeps the first `count` bytes, of one or more.
    public static long prefix(long word, int count) {
        return word & (-1L >>> Math.max(0, Long.SIZE - (long) count * Byte.SIZE));
    }

    /// Up to seven bytes as a little-endian number.
    public static long head(byte[] array, int start, int length) {
        if (start + Long.BYTES <= array.length) {
            return at(array, start) & ((1L << (length * Byte.SIZE)) - 1);
        }
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (array[start + i] & 0xFFL) << (i * Byte.SIZE);
        }
        return word;
    }
}

package io.coppice.engine.function.builtin;

import io.coppice.engine.types.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Finds bytes among bytes, eight positions at a time.
final class ByteSearch {
    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private ByteSearch() {}

    /// The first index from `from` at which `needle` lies wholly before `end`, or -1.
    static int indexOf(byte[] array, int from, int end, Bytes needle) {
        int length = needle.length();
        if (length == 0) {
            return from <= end ? from : -1;
        }
        // Only places where both the first and the last byte agree are worth comparing.
        long first = LOW_BITS * (needle.array()[needle.start()] & 0xFF);
        long last = LOW_BITS * (needle.array()[needle.end() - 1] & 0xFF);
        int lastStart = end - length;
        int index = from;
        for (;
                index <= lastStart && index + length + Long.BYTES <= array.length;
                index += Long.BYTES) {
            long differences =
                    ((long) WORDS.get(array, index) ^ first)
                            | ((long) WORDS.get(array, index + length - 1) ^ last);
            for (long hits = (differences - LOW_BITS) & ~differences & HIGH_BITS;
                    hits != 0;
                    hits &= hits - 1) {
                int candidate = index + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
                if (candidate <= lastStart && liesAt(array, candidate, needle)) {
                    return candidate;
                }
            }
        }
        for (; index <= lastStart; index++) {
            if (liesAt(array, index, needle)) {
                return index;
            }
        }
        return -1;
    }

    static boolean liesAt(byte[] array, int index, Bytes needle) {
        return Arrays.equals(
                array,
                index,
                index + needle.length(),
                needle.array(),
                needle.start(),
                needle.end());
    }
}

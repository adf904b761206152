package io.coppice.datanode.segment;

import io.coppice.engine.types.ByteWords;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// Reads a block's bitmap, in which a row's bit is set if it is null.
final class NullBits {
    private NullBits() {}

    /// Writes a flag for each selected row into `out`, and returns that.
    static boolean[] read(
            MemorySegment bitmap, Selection selection, boolean[] out, ReadBuffers scratch) {
        int count = selection.count();
        int first = selection.first();
        int firstByte = first >>> 3;
        int byteCount = (selection.row(count - 1) >>> 3) - firstByte + 1;
        byte[] bits = scratch.bytes(bitmap, firstByte, byteCount);
        if (selection.isContiguous() && first % Byte.SIZE == 0) {
            spread(bits, count, out);
            return out;
        }
        int[] rows = selection.rows();
        int from = selection.from();
        for (int i = 0; i < count; i++) {
            out[i] = bitOf(bits, firstByte, rows[from + i]) != 0;
        }
        return out;
    }

    /// Keeps those of some rising rows that are not null, and counts them.
    static int dropNulls(MemorySegment bitmap, int[] rows, int count, ReadBuffers scratch) {
        int firstByte = rows[0] >>> 3;
        byte[] bits = scratch.bytes(bitmap, firstByte, (rows[count - 1] >>> 3) - firstByte + 1);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += bitOf(bits, firstByte, row) ^ 1;
        }
        return kept;
    }

    /// Nulls are mostly few, so this visits only them.
    private static void spread(byte[] bits, int count, boolean[] out) {
        Arrays.fill(out, 0, count, false);
        int wholeWords = count / Long.SIZE;
        for (int word = 0; word < wholeWords; word++) {
            for (long left = ByteWords.at(bits, word * Long.BYTES); left != 0; left &= left - 1) {
                out[word * Long.SIZE + Long.numberOfTrailingZeros(left)] = true;
            }
        }
        for (int row = wholeWords * Long.SIZE; row < count; row++) {
            out[row] = bitOf(bits, 0, row) != 0;
        }
    }

    private static int bitOf(byte[] bits, int firstByte, int row) {
        return (bits[(row >>> 3) - firstByte] >> (row & 7)) & 1;
    }
}

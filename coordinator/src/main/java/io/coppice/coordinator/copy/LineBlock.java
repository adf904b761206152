package io.coppice.coordinator.copy;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.Batch;
import java.util.Arrays;

/// Some lines of the input, end to end in an array of their own.
final class LineBlock {
    private static final int MAX_LINES = 2 * Batch.TARGET_ROWS;
    private static final int ENOUGH_BYTES = 1 << 19;

    private byte[] data;
    private final int[] bounds = new int[MAX_LINES + 1];
    private final long[] numbers = new long[MAX_LINES];
    private int count;

    LineBlock(int expectedBytes) {
        data = new byte[Math.min(expectedBytes, ENOUGH_BYTES) * 9 / 8 + Long.BYTES];
    }

    void add(Bytes line, long number) {
        int start = totalBytes();
        int end = start + line.length();
        if (end + Long.BYTES > data.length) {
            data = Arrays.copyOf(data, Math.max(2 * data.length, end + Long.BYTES));
        }
        System.arraycopy(line.array(), line.start(), data, start, line.length());
        numbers[count] = number;
        bounds[++count] = end;
    }

    boolean isFull() {
        return count == MAX_LINES || totalBytes() >= ENOUGH_BYTES;
    }

    int count() {
        return count;
    }

    int totalBytes() {
        return bounds[count];
    }

    /// A whole word can be read from any index of a line.
    byte[] data() {
        return data;
    }

    Bytes line(int index) {
        return new Bytes(data, bounds[index], bounds[index + 1]);
    }

    /// Where a line stands in the whole input.
    long number(int index) {
        return numbers[index];
    }
}

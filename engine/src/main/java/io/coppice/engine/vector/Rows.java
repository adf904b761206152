package io.coppice.engine.vector;

import java.util.Arrays;
import java.util.stream.IntStream;

/// Helpers for selections: arrays of row numbers.
public final class Rows {
    private static final int[] SHARED = IntStream.range(0, 1 << 13).toArray();

    private Rows() {}

    /// At least the numbers from 0 to `count`, exclusive. The caller must not change them.
    public static int[] all(int count) {
        return count <= SHARED.length ? SHARED : range(0, count);
    }

    public static int[] range(int from, int to) {
        int[] rows = new int[to - from];
        Arrays.setAll(rows, i -> from + i);
        return rows;
    }

    /// Appends `first` plus the place of each bit of `marks` to the `count` rows in `out`, and counts them again.
    public static int addMarked(long marks, int first, int[] out, int count) {
        int end = count + Long.bitCount(marks);
        long rest = marks;
        for (int i = count; i < end; i++) {
            out[i] = first + Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
        }
        return end;
    }

    /// Takes the rows of one partition.
    @FunctionalInterface
    public interface PartitionSink {
        void accept(int partition, int[] rows);
    }

    /// Gives each partition that has rows its rows, rising.
    public static void byPartition(int[] partitionOfRow, int partitions, PartitionSink sink) {
        int[] counts = new int[partitions];
        for (int partition : partitionOfRow) {
            counts[partition]++;
        }
        int[][] rows = new int[partitions][];
        Arrays.setAll(rows, partition -> new int[counts[partition]]);
        for (int row = partitionOfRow.length - 1; row >= 0; row--) {
            rows[partitionOfRow[row]][--counts[partitionOfRow[row]]] = row;
        }
        for (int partition = 0; partition < partitions; partition++) {
            if (rows[partition].length > 0) {
                sink.accept(partition, rows[partition]);
            }
        }
    }

    /// `rows` if it holds `count` numbers, else a larger array whose content is undefined.
    public static int[] room(int[] rows, int count) {
        return rows.length >= count ? rows : new int[capacityFor(count)];
    }

    /// As [#room(int[], int)].
    public static long[] room(long[] values, int count) {
        return values.length >= count ? values : new long[capacityFor(count)];
    }

    /// Rounds up, so that batches of creeping size do not each allocate.
    static int capacityFor(int count) {
        return count <= 1 || count > 1 << 16 ? count : Integer.highestOneBit(count - 1) << 1;
    }
}

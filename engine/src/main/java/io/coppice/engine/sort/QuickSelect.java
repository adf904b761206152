package io.coppice.engine.sort;

import java.util.Arrays;
import java.util.BitSet;

/// Finds the values that would lie at some places of a range if it were sorted. Each search keeps the order that it
/// has made, so the next has less to do.
public final class QuickSelect {
    private static final int SHORT_RANGE = 32;

    /// After so many partitions the pivots have been bad ones, and sorting is safer.
    private static final int MAX_ROUNDS = 60;

    private final long[] values;
    private final int from;
    private final int to;

    /// The places, counted from `from`, that hold their final value with nothing greater before them.
    private final BitSet settled = new BitSet();

    public QuickSelect(long[] values, int from, int to) {
        this.values = values;
        this.from = from;
        this.to = to;
    }

    public long at(int place) {
        for (int round = 0; !settled.get(place - from); round++) {
            int start = from + settled.previousSetBit(place - from) + 1;
            int next = settled.nextSetBit(place - from);
            int end = next < 0 ? to : from + next;
            if (end - start <= SHORT_RANGE || round == MAX_ROUNDS) {
                Arrays.sort(values, start, end);
                settled.set(start - from, end - from);
            } else {
                partition(start, end, place);
            }
        }
        return values[place];
    }

    private void partition(int start, int end, int place) {
        long[] sample = new long[9];
        Arrays.setAll(sample, i -> values[start + (int) ((end - start - 1L) * i / 8)]);
        Arrays.sort(sample);
        long pivot = sample[Math.clamp((place - start) * 9L / (end - start), 1, 7)];
        int above = moveToFront(start, end, pivot);
        if (above < end && place >= above) {
            // Only the pivot itself needs its place, as the mark that nothing before it is greater.
            int at = above - 1;
            while (values[at] != pivot) {
                at--;
            }
            values[at] = values[above - 1];
            values[above - 1] = pivot;
            settled.set(above - 1 - from);
        } else {
            int equal = pivot == Long.MIN_VALUE ? start : moveToFront(start, above, pivot - 1);
            settled.set(equal - from, above - from);
        }
    }

    /// Moves the values up to `limit` to the front, without a branch on them, and returns where the others start.
    private int moveToFront(int start, int end, long limit) {
        long[] array = values;
        int front = start;
        for (int i = start; i < end; i++) {
            long value = array[i];
            array[i] = array[front];
            array[front] = value;
            front += 1 - (int) (((limit & ~value) | (~(limit ^ value) & (limit - value))) >>> 63);
        }
        return front;
    }
}

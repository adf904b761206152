package io.coppice.engine.sort;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A stable sort of row numbers, key by key.
///
/// A key whose values map to longs in order is radix sorted; a string goes seven bytes at a time.
/// Each run of ties is then sorted on what follows.
public final class RowSorter {
    private static final int SHORT_RUN = 40;
    private static final int LONG_RUN = 1 << 13;

    /// More rows than this are first dealt into buckets, each of which then fits the processor's cache and can have a thread.
    private static final int UNCACHED_RUN = 1 << 16;

    private static final int WIDE_DIGIT_BITS = 11;
    private static final int BYTES_PER_PASS = 7;
    private static final int MAX_RADIX_PREFIX = 70;

    private final Batch rows;
    private final List<SortKey> keys;
    private final int[] order;
    private final int[] spareOrder;
    private final long[] words;
    private final long[] spareWords;

    /// Null while its threads are at work.
    private @Nullable Consumer<Runnable> onEachThread;

    private RowSorter(
            Batch rows, List<SortKey> keys, long[] words, Consumer<Runnable> onEachThread) {
        this.onEachThread = onEachThread;
        this.rows = rows;
        this.keys = keys;
        order = Rows.range(0, rows.size());
        spareOrder = new int[rows.size()];
        this.words = words;
        spareWords = new long[rows.size()];
    }

    /// The batch's row numbers in the order of `keys`.
    public static int[] order(Batch rows, List<SortKey> keys) {
        return order(rows, keys, Runnable::run);
    }

    /// @param onEachThread runs a job on each thread that may help, and returns when all have ended
    public static int[] order(Batch rows, List<SortKey> keys, Consumer<Runnable> onEachThread) {
        PackedKeys packed = PackedKeys.of(rows, keys);
        RowSorter sorter = new RowSorter(rows, keys, packed.words(), onEachThread);
        sorter.sortByWords(0, rows.size(), (from, to) -> sorter.sort(from, to, packed.count()));
        return sorter.order;
    }

    private void sort(int from, int to, int keyIndex) {
        if (to - from < 2 || keyIndex == keys.size()) {
            return;
        }
        SortKey key = keys.get(keyIndex);
        Vector column = rows.column(key.column());
        if (column instanceof ObjectVector
                && column.type().representation() != Representation.NUMERIC) {
            mergeSort(from, to, keys.subList(keyIndex, keys.size()));
            return;
        }
        int split =
                column.nulls() == null
                        ? (key.nullsFirst() ? from : to)
                        : separateNulls(from, to, column, key.nullsFirst());
        sort(key.nullsFirst() ? from : split, key.nullsFirst() ? split : to, keyIndex + 1);
        sortValues(key.nullsFirst() ? split : from, key.nullsFirst() ? to : split, keyIndex, 0);
    }

    /// Sorts values that are not null, and if strings, agree in their first `offset` bytes.
    private void sortValues(int from, int to, int keyIndex, int offset) {
        if (offset > MAX_RADIX_PREFIX) {
            mergeSort(from, to, keys.subList(keyIndex, keys.size()));
            return;
        }
        SortKey key = keys.get(keyIndex);
        Vector column = rows.column(key.column());
        long flip = key.descending() ? -1 : 0;
        if (column instanceof LongVector longs
                && longs.type().representation() != Representation.FLOAT) {
            // In a loop of their own the cache misses overlap.
            long[] values = longs.values();
            for (int i = from; i < to; i++) {
                words[i] = values[order[i]] ^ Long.MIN_VALUE ^ flip;
            }
        } else {
            for (int i = from; i < to; i++) {
                words[i] = word(column, order[i], offset) ^ flip;
            }
        }
        sortByWords(
                from,
                to,
                (start, end) -> {
                    if (column instanceof StringVector
                            && ((words[start] ^ flip) & 0xFF) > BYTES_PER_PASS) {
                        sortValues(start, end, keyIndex, offset + BYTES_PER_PASS);
                    } else if (column instanceof ObjectVector && !areEqual(column, start, end)) {
                        mergeSort(start, end, keys.subList(keyIndex, keys.size()));
                    } else {
                        sort(start, end, keyIndex + 1);
                    }
                });
    }

    private boolean areEqual(Vector column, int from, int to) {
        int next = from + 1;
        while (next < to && VectorOrder.compare(column, order[from], column, order[next]) == 0) {
            next++;
        }
        return next == to;
    }

    private interface Ties {
        void sort(int from, int to);
    }

    private void sortByWords(int from, int to, Ties ties) {
        if (to - from > UNCACHED_RUN && sortInBuckets(from, to, ties)) {
            return;
        }
        sortWords(from, to);
        for (int start = from; start < to; ) {
            int end = start + 1;
            while (end < to && words[end] == words[start]) {
                end++;
            }
            if (end - start > 1) {
                ties.sort(start, end);
            }
            start = end;
        }
    }

    /// @return false if the words are in order already
    private boolean sortInBuckets(int from, int to, Ties ties) {
        long differing = unsortedBits(from, to);
        if (differing == 0) {
            return false;
        }
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differing) - WIDE_DIGIT_BITS);
        int[] ends = distribute(from, to, shift, (1 << WIDE_DIGIT_BITS) - 1);
        AtomicInteger taken = new AtomicInteger();
        Runnable job =
                () -> {
                    for (int bucket; (bucket = taken.getAndIncrement()) < 1 << WIDE_DIGIT_BITS; ) {
                        sortByWords(
                                from + (bucket == 0 ? 0 : ends[bucket - 1]),
                                from + ends[bucket],
                                ties);
                    }
                };
        Consumer<Runnable> threads = onEachThread;
        if (threads == null) {
            job.run();
            return true;
        }
        onEachThread = null;
        threads.accept(job);
        onEachThread = threads;
        return true;
    }

    /// The bits in which some words differ, or none if they are in order.
    private long unsortedBits(int from, int to) {
        int next = from + 1;
        while (next < to && Long.compareUnsigned(words[next - 1], words[next]) <= 0) {
            next++;
        }
        long differing = 0;
        for (int i = next < to ? from : to; i < to; i++) {
            differing |= words[i] ^ words[from];
        }
        return differing;
    }

    /// An unsigned number in the value's order. For a string: seven bytes, then how many are left.
    /// For a boxed decimal: the nearest float, which others may share.
    private static long word(Vector column, int row, int offset) {
        if (column instanceof LongVector floats) {
            return VectorOrder.orderedBits(floats.values()[row]) ^ Long.MIN_VALUE;
        }
        if (column instanceof ObjectVector decimals) {
            return VectorOrder.orderedBits(
                            Double.doubleToLongBits(((Numeric) decimals.value(row)).toDouble()))
                    ^ Long.MIN_VALUE;
        }
        Bytes value = VectorOrder.comparable((StringVector) column, row);
        int left = value.length() - offset;
        long word = Math.min(left, BYTES_PER_PASS + 1);
        for (int i = 0; i < Math.min(left, BYTES_PER_PASS); i++) {
            word |=
                    (value.array()[value.start() + offset + i] & 0xFFL)
                            << ((BYTES_PER_PASS - i) * Byte.SIZE);
        }
        return word;
    }

    private int separateNulls(int from, int to, Vector column, boolean nullsFirst) {
        int front = from;
        int back = from;
        for (int i = from; i < to; i++) {
            if (column.isNull(order[i]) == nullsFirst) {
                order[front++] = order[i];
            } else {
                spareOrder[back++] = order[i];
            }
        }
        System.arraycopy(spareOrder, from, order, front, back - from);
        return front;
    }

    private void sortWords(int from, int to) {
        if (to - from <= SHORT_RUN) {
            insertionSort(from, to);
        } else {
            radixSort(from, to);
        }
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int row = order[i];
            int place = i;
            for (; place > from && Long.compareUnsigned(words[place - 1], word) > 0; place--) {
                words[place] = words[place - 1];
                order[place] = order[place - 1];
            }
            words[place] = word;
            order[place] = row;
        }
    }

    private void radixSort(int from, int to) {
        long differing = unsortedBits(from, to);
        if (differing == 0) {
            return;
        }
        int digitBits = to - from > LONG_RUN ? WIDE_DIGIT_BITS : Byte.SIZE;
        // A few more leading bits than the rows need to differ leave only short runs to sort on the
        // rest.
        int leading =
                Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(to - from), digitBits)
                        * digitBits;
        int rest = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differing) - leading);
        rest = rest - Long.numberOfTrailingZeros(differing) > digitBits ? rest : 0;
        for (differing &= -1L << rest; differing != 0; ) {
            int shift = Long.numberOfTrailingZeros(differing);
            int mask = (1 << digitBits) - 1;
            distribute(from, to, shift, mask);
            differing &= ~((long) mask << shift);
        }
        for (int start = from; rest > 0 && start < to; ) {
            int end = start + 1;
            while (end < to && (words[end] ^ words[start]) >>> rest == 0) {
                end++;
            }
            sortWords(start, end);
            start = end;
        }
    }

    /// @return where the rows of each digit end, counted from `from`
    private int[] distribute(int from, int to, int shift, int mask) {
        int[] next = new int[mask + 2];
        for (int i = from; i < to; i++) {
            next[(int) (words[i] >>> shift & mask) + 1]++;
        }
        for (int digit = 1; digit < next.length; digit++) {
            next[digit] += next[digit - 1];
        }
        for (int i = from; i < to; i++) {
            int place = from + next[(int) (words[i] >>> shift & mask)]++;
            spareWords[place] = words[i];
            spareOrder[place] = order[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareOrder, from, order, from, to - from);
        return next;
    }

    private void mergeSort(int from, int to, List<SortKey> remaining) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(from, middle, remaining);
        mergeSort(middle, to, remaining);
        System.arraycopy(order, from, spareOrder, from, middle - from);
        int left = from;
        int right = middle;
        for (int place = from; left < middle; place++) {
            boolean takeRight = right < to && precedes(order[right], spareOrder[left], remaining);
            order[place] = takeRight ? order[right++] : spareOrder[left++];
        }
    }

    private boolean precedes(int row, int other, List<SortKey> by) {
        return VectorOrder.compare(by, rows, row, rows, other) < 0;
    }
}

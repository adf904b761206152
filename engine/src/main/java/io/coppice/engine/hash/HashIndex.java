package io.coppice.engine.hash;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;

/// An open-addressing table. A slot holds the key's words and its number side by side, so that a
/// lookup costs one cache miss. Keys are numbered in the order that they first appear.
public final class HashIndex implements KeyIndex {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int MIN_CAPACITY_LOG2 = 4;

    /// Small tables stay sparse, as a collision there costs a mispredicted branch and no memory.
    private static final int SPARSE_CAPACITY_LOG2 = 12;

    /// From here on, memory counts for more than short probes.
    private static final int DENSE_CAPACITY_LOG2 = 19;

    /// A table beyond this size is mostly out of the processor's nearer caches.
    private static final int CACHED_WORDS = 1 << 17;

    private static final int ROWS_FETCHED_AHEAD = 256;
    private static final int WORDS_PER_LINE = 8;

    private final int width;
    private final int stride;
    private long[] slots;
    private int capacityLog2;
    private int size;
    private int growAt;

    public HashIndex(int width, int expectedKeys) {
        this.width = width;
        stride = width + 1;
        long wanted =
                expectedKeys < 1 << (DENSE_CAPACITY_LOG2 - 1)
                        ? expectedKeys * 2L
                        : expectedKeys * 3L / 2;
        slots =
                allocate(
                        Math.max(MIN_CAPACITY_LOG2, Long.SIZE - Long.numberOfLeadingZeros(wanted)));
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return (long) slots.length * Long.BYTES;
    }

    @Override
    public void find(long[][] words, int count, int[] numbers) {
        for (int from = 0; from < count; from += ROWS_FETCHED_AHEAD) {
            int to = Math.min(count, from + ROWS_FETCHED_AHEAD);
            fetch(words, from, to, numbers);
            if (width == 1) {
                long[] keys = words[0];
                for (int row = from; row < to; row++) {
                    numbers[row] = (int) slots[slotOf(keys[row])] - 1;
                }
            } else if (width == 2) {
                for (int row = from; row < to; row++) {
                    numbers[row] = (int) slots[slotOf(words[0][row], words[1][row])] - 1;
                }
            } else {
                for (int row = from; row < to; row++) {
                    numbers[row] = (int) slots[slotOf(words, row)] - 1;
                }
            }
        }
    }

    /// As [#find], numbering the keys that are new.
    public void add(long[][] words, int count, int[] numbers) {
        for (int from = 0; from < count; from += ROWS_FETCHED_AHEAD) {
            int to = Math.min(count, from + ROWS_FETCHED_AHEAD);
            fetch(words, from, to, numbers);
            if (width == 1) {
                long[] keys = words[0];
                for (int row = from; row < to; row++) {
                    numbers[row] = numberOf(keys[row]);
                }
            } else if (width == 2) {
                for (int row = from; row < to; row++) {
                    numbers[row] = numberAt(slotOf(words[0][row], words[1][row]), words, row);
                }
            } else {
                for (int row = from; row < to; row++) {
                    numbers[row] = numberAt(slotOf(words, row), words, row);
                }
            }
        }
    }

    /// Reads each key's first slot and the cache line after it, in a loop without branches, so that the cache misses overlap.
    /// Storing what was read keeps the compiler from dropping the loop.
    private void fetch(long[][] words, int from, int to, int[] scratch) {
        long[] table = slots;
        if (table.length <= CACHED_WORDS) {
            return;
        }
        long[] first = words[0];
        for (int row = from; row < to; row++) {
            scratch[row] = home(width == 1 ? mix(0, first[row]) : hashOf(words, row)) * stride;
        }
        for (int row = from; row < to; row++) {
            scratch[row] =
                    (int)
                            (table[scratch[row]]
                                    + table[
                                            Math.min(
                                                    scratch[row] + WORDS_PER_LINE,
                                                    table.length - 1)]);
        }
    }

    private long hashOf(long[][] words, int row) {
        long hash = 0;
        for (int column = 0; column < width; column++) {
            hash = mix(hash, words[column][row]);
        }
        return hash;
    }

    private int numberOf(long key) {
        int slot = slotOf(key);
        long[] table = slots;
        if (table[slot] != 0) {
            return (int) table[slot] - 1;
        }
        table[slot] = ++size;
        table[slot + 1] = key;
        if (size >= growAt) {
            grow();
        }
        return size - 1;
    }

    private int numberAt(int slot, long[][] words, int row) {
        long known = slots[slot];
        return known != 0 ? (int) known - 1 : insert(slot, words, row);
    }

    private int insert(int slot, long[][] words, int row) {
        slots[slot] = ++size;
        for (int column = 0; column < width; column++) {
            slots[slot + 1 + column] = words[column][row];
        }
        if (size >= growAt) {
            grow();
        }
        return size - 1;
    }

    /// The slot that holds the key, or the free one where it belongs; likewise the overloads.
    private int slotOf(long key) {
        int slot = home(mix(0, key)) * 2;
        while (slots[slot + 1] != key && slots[slot] != 0) {
            slot = (slot + 2) & (slots.length - 1);
        }
        return slot;
    }

    private int slotOf(long first, long second) {
        int slot = home(mix(mix(0, first), second)) * 3;
        while ((slots[slot + 1] != first || slots[slot + 2] != second) && slots[slot] != 0) {
            slot = after(slot);
        }
        return slot;
    }

    private int slotOf(long[][] words, int row) {
        int slot = home(hashOf(words, row)) * stride;
        while (slots[slot] != 0 && !holds(slot, words, row)) {
            slot = after(slot);
        }
        return slot;
    }

    private boolean holds(int slot, long[][] words, int row) {
        for (int column = 0; column < width; column++) {
            if (slots[slot + 1 + column] != words[column][row]) {
                return false;
            }
        }
        return true;
    }

    private static long mix(long hash, long word) {
        long product = (hash ^ word) * MULTIPLIER;
        return (product ^ (product >>> Integer.SIZE)) * MULTIPLIER;
    }

    /// The top bits, so that growing moves the slots in order.
    private int home(long hash) {
        return (int) (hash >>> (Long.SIZE - capacityLog2));
    }

    private int after(int slot) {
        return slot + stride == slots.length ? 0 : slot + stride;
    }

    private void grow() {
        long[] old = slots;
        slots = allocate(capacityLog2 + (capacityLog2 < 16 ? 2 : 1));
        int end = compact(old);
        long[] table = slots;
        for (int from = 0; from < end; from += stride) {
            long hash = mix(0, old[from + 1]);
            for (int column = 2; column <= width; column++) {
                hash = mix(hash, old[from + column]);
            }
            int slot = home(hash) * stride;
            while (table[slot] != 0) {
                slot = after(slot);
            }
            copySlot(old, from, table, slot);
        }
    }

    /// Moves the slots that are in use to the front, without a branch on which they are, and returns their end.
    private int compact(long[] table) {
        int end = 0;
        for (int from = 0; from < table.length; from += stride) {
            int used = (int) (-table[from] >> 63);
            copySlot(table, from, table, end);
            end += stride & used;
        }
        return end;
    }

    private void copySlot(long[] source, int from, long[] target, int to) {
        target[to] = source[from];
        target[to + 1] = source[from + 1];
        for (int word = 2; word < stride; word++) {
            target[to + word] = source[from + word];
        }
    }

    private long[] allocate(int log2) {
        if ((long) stride << log2 > Integer.MAX_VALUE - Byte.SIZE) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a hash table exceeds 16 GB");
        }
        capacityLog2 = log2;
        growAt =
                (int)
                        ((1L << log2)
                                * (log2 < SPARSE_CAPACITY_LOG2
                                        ? 2
                                        : log2 < DENSE_CAPACITY_LOG2 ? 5 : 7)
                                / 10);
        return new long[stride << log2];
    }
}

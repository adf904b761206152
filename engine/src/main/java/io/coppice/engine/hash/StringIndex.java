package io.coppice.engine.hash;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import java.util.Arrays;

/// Numbers byte strings in the order that they first appear. Any thread may look up once numbering has ended.
public final class StringIndex {
    public static final int ABSENT = -1;

    private static final int CACHED_SLOTS = 1 << 14;
    private static final int ROWS_FETCHED_AHEAD = 128;
    private static final int SHORT_BYTES = 64;

    private final BytesBuilder strings = new BytesBuilder(SqlType.BYTEA);

    /// The upper half of a string's hash, and its number plus one.
    private long[] slots = new long[16];

    /// Takes the top bits of a slot, so that growing moves the slots in order.
    private int shift = Long.SIZE - 4;

    private int nullNumber = ABSENT;

    public int size() {
        return strings.size();
    }

    /// The strings so far, by their numbers. Null is an empty one.
    public Dictionary dictionary() {
        return new Dictionary((BytesVector) strings.build(), strings.size());
    }

    /// The values so far, by their numbers.
    BytesVector values(SqlType type) {
        boolean[] nulls = nullNumber == ABSENT ? null : new boolean[size()];
        if (nulls != null) {
            nulls[nullNumber] = true;
        }
        return new BytesVector(type, strings.data(), strings.starts(), strings.ends(), nulls);
    }

    public long retainedBytes() {
        return strings.retainedBytes() + (long) slots.length * Long.BYTES;
    }

    /// Gives each row its number, a null too.
    ///
    /// @param add whether to number new values; otherwise they are [#ABSENT]
    /// @param hashes as [ValueHash] gives them
    public void number(BytesVector values, int count, boolean add, int[] numbers, long[] hashes) {
        byte[] data = values.data();
        int[] starts = values.starts();
        int[] ends = values.ends();
        boolean[] nulls = values.nulls();
        for (int from = 0; from < count; from += ROWS_FETCHED_AHEAD) {
            int to = Math.min(count, from + ROWS_FETCHED_AHEAD);

            if (slots.length > CACHED_SLOTS) {
                fetch(values, hashes, from, to, numbers);
            }
            for (int row = from; row < to; row++) {
                numbers[row] =
                        nulls != null && nulls[row]
                                ? numberOfNull(add)
                                : numberOf(data, starts[row], ends[row], tagOf(hashes[row]), add);
            }
        }
    }

    int numberOf(Bytes value, boolean add) {
        long tag = tagOf(Hashes.ofBytes(value));
        return numberOf(value.array(), value.start(), value.end(), tag, add);
    }

    /// The lower half, as an exchange has sorted these strings by the upper.
    private static long tagOf(long hash) {
        return hash << Integer.SIZE;
    }

    /// Reads what the lookups will read, in loops without branches so that the cache misses overlap. Storing it in
    /// `scratch` keeps the compiler from dropping them.
    private void fetch(BytesVector values, long[] hashes, int from, int to, int[] scratch) {
        long[] table = slots;
        for (int row = from; row < to; row++) {
            long tag = tagOf(hashes[row]);
            long entry = table[(int) (tag >>> shift)];
            int same = (int) ((((entry ^ tag) >>> Integer.SIZE) - 1) >> 63);
            scratch[row] = Math.max(0, ((int) entry & same) - 1);
        }
        int[] starts = strings.starts();
        int[] ends = strings.ends();
        for (int row = from; row < to; row++) {
            scratch[row] = starts[scratch[row]] + (ends[scratch[row]] >>> 31);
        }
        byte[] known = strings.data();
        byte[] data = values.data();
        for (int row = from; row < to && data.length > 0; row++) {
            int start = values.starts()[row];
            int last = Math.max(0, values.ends()[row] - start - 1);
            scratch[row] =
                    known[Math.min(scratch[row], known.length - 1)]
                            + known[Math.min(scratch[row] + last, known.length - 1)]
                            + data[Math.min(start, data.length - 1)]
                            + data[Math.min(start + last, data.length - 1)];
        }
    }

    private int numberOfNull(boolean add) {
        if (nullNumber == ABSENT && add) {
            nullNumber = strings.size();
            strings.appendBytes(Bytes.EMPTY);
        }
        return nullNumber;
    }

    private int numberOf(byte[] data, int start, int end, long tag, boolean add) {
        long[] table = slots;
        int slot = (int) (tag >>> shift);
        for (long entry; (entry = table[slot]) != 0; slot = (slot + 1) & (table.length - 1)) {
            if ((entry ^ tag) >>> Integer.SIZE == 0 && holds((int) entry - 1, data, start, end)) {
                return (int) entry - 1;
            }
        }
        return add ? insert(slot, data, start, end, tag) : ABSENT;
    }

    private boolean holds(int number, byte[] data, int start, int end) {
        byte[] known = strings.data();
        int at = strings.starts()[number];
        int length = end - start;
        if (strings.ends()[number] - at != length) {
            return false;
        }
        if (length < Long.BYTES) {
            return ByteWords.head(known, at, length) == ByteWords.head(data, start, length);
        }
        if (length > SHORT_BYTES) {
            return Arrays.equals(known, at, at + length, data, start, end);
        }
        long differences =
                ByteWords.at(known, at + length - Long.BYTES)
                        ^ ByteWords.at(data, end - Long.BYTES);
        for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
            differences |= ByteWords.at(known, at + i) ^ ByteWords.at(data, start + i);
        }
        return differences == 0;
    }

    private int insert(int slot, byte[] data, int start, int end, long tag) {
        strings.appendBytes(data, start, end);
        slots[slot] = tag | strings.size();
        if (strings.size() * 2 > slots.length) {
            grow();
        }
        return strings.size() - 1;
    }

    private void grow() {
        long[] old = slots;
        int doublings = old.length < 1 << 18 ? 2 : 1;
        slots = new long[old.length << doublings];
        shift -= doublings;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> shift);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }
}

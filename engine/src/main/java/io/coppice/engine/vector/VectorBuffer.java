package io.coppice.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reusable arrays for one vector at a time. Each use overwrites the one before.
public final class VectorBuffer {
    private static final long[] NO_LONGS = {};
    private static final int[] NO_INTS = {};
    private static final boolean[] NO_FLAGS = {};

    private long[] longs = NO_LONGS;
    private int[] starts = NO_INTS;
    private int[] ends = NO_INTS;
    private boolean[] flags = NO_FLAGS;

    public static VectorBuffer[] array(int count) {
        VectorBuffer[] buffers = new VectorBuffer[count];
        Arrays.setAll(buffers, _ -> new VectorBuffer());
        return buffers;
    }

    public long[] longs(int count) {
        longs = Rows.room(longs, count);
        return longs;
    }

    /// Also serves for dictionary codes.
    public int[] starts(int count) {
        starts = Rows.room(starts, count);
        return starts;
    }

    public int[] ends(int count) {
        ends = Rows.room(ends, count);
        return ends;
    }

    /// Room for null flags, whose content is undefined.
    public boolean[] flags(int count) {
        if (flags.length < count) {
            flags = new boolean[Rows.capacityFor(count)];
        }
        return flags;
    }

    /// The rows that are null in either input.
    @SuppressWarnings("ShortCircuitBoolean") // A loop without branches is vectorized.
    public boolean @Nullable [] eitherNull(
            boolean @Nullable [] left, boolean @Nullable [] right, int count) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        boolean[] either = flags(count);
        for (int i = 0; i < count; i++) {
            either[i] = left[i] | right[i];
        }
        return either;
    }

    /// The chosen rows of `source`, in that order.
    public Vector gather(Vector source, int[] rows, int count) {
        boolean[] nulls = gatherNulls(source, rows, count);
        return switch (source) {
            case LongVector numbers ->
                    new LongVector(
                            source.type(),
                            pick(numbers.values(), rows, count, longs(count)),
                            nulls,
                            numbers.scale());
            case BytesVector strings ->
                    new BytesVector(
                            source.type(),
                            strings.data(),
                            pick(strings.starts(), rows, count, starts(count)),
                            pick(strings.ends(), rows, count, ends(count)),
                            nulls);
            case DictionaryVector coded ->
                    new DictionaryVector(
                            source.type(),
                            coded.dictionary(),
                            pick(coded.codes(), rows, count, starts(count)),
                            nulls);
            case ObjectVector objects -> {
                @Nullable Object[] values = new Object[count];
                for (int i = 0; i < count; i++) {
                    values[i] = objects.held(rows[i]);
                }
                yield new ObjectVector(source.type(), values, nulls);
            }
        };
    }

    /// As [#gather], with the rows as codes.
    ///
    /// @param dictionary of `source` without its nulls
    public DictionaryVector coded(
            BytesVector source, Dictionary dictionary, int[] rows, int count) {
        return new DictionaryVector(
                source.type(), dictionary, rows, gatherNulls(source, rows, count));
    }

    private boolean @Nullable [] gatherNulls(Vector source, int[] rows, int count) {
        boolean[] sourceNulls = source.nulls();
        if (sourceNulls == null) {
            return null;
        }
        boolean[] nulls = flags(count);
        for (int i = 0; i < count; i++) {
            nulls[i] = sourceNulls[rows[i]];
        }
        return nulls;
    }

    /// `strings` without codes.
    public BytesVector plain(StringVector strings, int count) {
        return switch (strings) {
            case BytesVector plain -> plain;
            case DictionaryVector coded -> {
                BytesVector entries = coded.dictionary().entries();
                yield new BytesVector(
                        coded.type(),
                        entries.data(),
                        pick(entries.starts(), coded.codes(), count, starts(count)),
                        pick(entries.ends(), coded.codes(), count, ends(count)),
                        coded.nulls());
            }
        };
    }

    private static long[] pick(long[] from, int[] rows, int count, long[] to) {
        for (int i = 0; i < count; i++) {
            to[i] = from[rows[i]];
        }
        return to;
    }

    private static int[] pick(int[] from, int[] rows, int count, int[] to) {
        for (int i = 0; i < count; i++) {
            to[i] = from[rows[i]];
        }
        return to;
    }
}

package io.coppice.engine.prune;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.hash.BitmapIndex;
import io.coppice.engine.hash.ShardRouter;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// What a join's build side says about one of its keys: a probe row that fails it has no match.
public final class KeyFilter {
    private static final int MAX_BLOOM_KEYS = 1 << 21;
    private static final int MAX_LISTED_KEYS = 16;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final Batch keys;
    private final SqlType type;
    private final Summary range;
    private final long @Nullable [] hashes;
    private final @Nullable BitmapIndex exact;

    /// Three bits a key, all in one word.
    private final long @Nullable [] bloom;

    /// @param keys without nulls
    /// @param index of these keys, if the join has one
    public KeyFilter(Vector keys, int count, @Nullable BitmapIndex index) {
        this.keys = new Batch(count, keys);
        type = keys.type();
        range = Summary.of(keys, count);
        hashes = count <= MAX_LISTED_KEYS ? ShardRouter.hashRows(this.keys) : null;
        long[] integers =
                type.representation() == Representation.INTEGER
                        ? ((LongVector) keys).values()
                        : null;
        exact = integers == null ? null : index != null ? index : BitmapIndex.of(integers, count);
        bloom =
                integers == null || exact != null || count > MAX_BLOOM_KEYS
                        ? null
                        : bloomOf(integers, count);
    }

    public Batch keys() {
        return keys;
    }

    /// The `ValueHash` of every key, if there are few.
    public long @Nullable [] hashes() {
        return hashes;
    }

    /// False if no value with this summary is a key.
    public boolean mayMatch(Summary values) {
        Object min = values.min();
        Object max = values.max();
        if (min == null || max == null || range.min() == null || range.max() == null) {
            return !values.allNull() && !range.allNull();
        }
        if (exact != null) {
            return exact.containsAnyBetween((Long) min, (Long) max);
        }
        return type.compare(min, range.max()) <= 0 && type.compare(max, range.min()) >= 0;
    }

    public boolean filtersRows() {
        return exact != null || bloom != null;
    }

    /// Writes the rows that may match into `out`, and counts them. Nulls may pass.
    public int select(long[] values, int count, int[] out) {
        if (exact != null) {
            return exact.select(values, count, out);
        }
        long[] words = requireNonNull(bloom);
        int kept = 0;
        for (int row = 0; row < count; row++) {
            long hash = hash(values[row]);
            long missing = bitsOf(hash) & ~words[(int) (hash >>> 40) & (words.length - 1)];
            out[kept] = row;
            kept += (int) (~(missing | -missing) >>> 63);
        }
        return kept;
    }

    private static long[] bloomOf(long[] keys, int count) {
        long[] words = new long[Integer.highestOneBit(count / 3 + 1) * 2];
        for (int i = 0; i < count; i++) {
            long hash = hash(keys[i]);
            words[(int) (hash >>> 40) & (words.length - 1)] |= bitsOf(hash);
        }
        return words;
    }

    private static long hash(long key) {
        return (key ^ (key >>> Integer.SIZE)) * MULTIPLIER;
    }

    private static long bitsOf(long hash) {
        return 1L << (hash >>> 22) | 1L << (hash >>> 28) | 1L << (hash >>> 34);
    }
}

package io.coppice.engine.sort;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.List;

/// Leading sort keys that are held in longs, packed into one word for each row as far as their ranges
/// allow. Sorting then takes one round, and never goes back to those columns.
///
/// @param count how many keys the words stand for, perhaps none
/// @param words in the keys' order when compared without sign
record PackedKeys(int count, long[] words) {
    static PackedKeys of(Batch rows, List<SortKey> keys) {
        long[] words = new long[rows.size()];
        int count = 0;
        int freeBits = Long.SIZE - 1;
        for (SortKey key : keys) {
            if (!(rows.column(key.column()) instanceof LongVector column)
                    || column.type().representation() == Representation.FLOAT) {
                break;
            }
            long[] values = column.values();
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (int row = 0; row < words.length; row++) {
                min = Math.min(min, values[row]);
                max = Math.max(max, values[row]);
            }
            // Values count from one, which leaves a place at each end for nulls.
            long afterAll = max - min + 2;
            int bits = Long.SIZE - Long.numberOfLeadingZeros(afterAll);
            if (max - min < 0 || bits > freeBits) {
                break;
            }
            long ofNull = key.nullsFirst() ? 0 : afterAll;
            for (int row = 0; row < words.length; row++) {
                long rank = 1 + (key.descending() ? max - values[row] : values[row] - min);
                words[row] = words[row] << bits | (column.isNull(row) ? ofNull : rank);
            }
            freeBits -= bits;
            count++;
        }
        return new PackedKeys(count, words);
    }
}

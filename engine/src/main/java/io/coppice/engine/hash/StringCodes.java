package io.coppice.engine.hash;

import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.Rows;

/// Gives strings codes, so that what reads them many times over can work once for each code.
public final class StringCodes {
    /// Fewer rows make a small dictionary anyway, and more are seldom read often enough to repay hashing.
    private static final int MIN_ROWS_HASHED = 256;

    private static final int MAX_ROWS_HASHED = 1 << 18;

    /// Hashing is given up once it has met this many values, and one more for every few rows.
    private static final int FEW_VALUES = 1024;

    private static final int ROWS_PER_VALUE = 8;

    private StringCodes() {}

    /// Equal strings share a code if they are few. Otherwise a row's code is its number.
    public static DictionaryVector of(BytesVector strings, int count) {
        if (count < MIN_ROWS_HASHED || count > MAX_ROWS_HASHED) {
            return byRow(strings, count);
        }
        StringIndex values = new StringIndex();
        int[] codes = new int[count];
        for (int row = 0; row < count; row++) {
            codes[row] = values.numberOf(strings.bytes(row), true);
            if (codes[row] > FEW_VALUES + row / ROWS_PER_VALUE) {
                return byRow(strings, count);
            }
        }
        return new DictionaryVector(strings.type(), values.dictionary(), codes, strings.nulls());
    }

    private static DictionaryVector byRow(BytesVector strings, int count) {
        BytesVector entries =
                new BytesVector(
                        strings.type(), strings.data(), strings.starts(), strings.ends(), null);
        return new DictionaryVector(
                strings.type(), new Dictionary(entries, count), Rows.all(count), strings.nulls());
    }
}

package io.coppice.engine.hash;

import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Maps the values of one key column to longs that are equal just when the values are, so that one
/// kind of table serves all types. An integer is its own word.
///
/// A range of words is reserved: for null, and for the numbers of values that do not fit a word or
/// that would fall into the range themselves.
final class WordEncoder {
    private static final int RESERVED_HIGH_HALF = 0x8C0FF1CE;
    private static final long NULL_WORD = (long) RESERVED_HIGH_HALF << Integer.SIZE;

    private static final int SCALE_BITS = 6;

    private final Interner interner;

    private long[] words = {};
    private @Nullable StringGroups strings;
    private int[] numbers = {};

    WordEncoder(Interner interner) {
        this.interner = interner;
    }

    /// The words of the first `count` rows, valid until the next call.
    ///
    /// @param add whether to number new values; otherwise they get a word that no known value has
    long[] encode(Vector vector, int count, boolean add) {
        Representation representation = vector.type().representation();
        boolean ownWords =
                representation == Representation.INTEGER
                        || representation == Representation.BOOLEAN;
        if (ownWords
                && vector.nulls() == null
                && (vector.type().kind().widthBytes() < Long.BYTES
                        || !anyReserved(((LongVector) vector).values(), count))) {
            return ((LongVector) vector).values();
        }
        words = Rows.room(words, count);
        switch (vector) {
            case LongVector longs -> encodeLongs(longs, count, add);
            case StringVector texts -> encodeStrings(texts, count, add);
            case ObjectVector objects -> {
                for (int row = 0; row < count; row++) {
                    words[row] =
                            objects.isNull(row) ? NULL_WORD : ofObject(objects.value(row), add);
                }
            }
        }
        boolean[] nulls = vector.nulls();
        for (int row = 0; nulls != null && row < count; row++) {
            words[row] = nulls[row] ? NULL_WORD : words[row];
        }
        return words;
    }

    private static boolean anyReserved(long[] values, int count) {
        long found = 0;
        for (int row = 0; row < count; row++) {
            found |= ((values[row] ^ NULL_WORD) >>> Integer.SIZE) - 1;
        }
        return found < 0;
    }

    private void encodeLongs(LongVector vector, int count, boolean add) {
        Representation representation = vector.type().representation();
        for (int row = 0; row < count; row++) {
            long value = vector.values()[row];
            if (representation == Representation.NUMERIC) {
                words[row] = ofDecimal(value, vector.scale(), add);
            } else {
                long ordered =
                        representation == Representation.FLOAT
                                ? VectorOrder.orderedBits(value)
                                : value;
                words[row] = escaped(ordered, add);
            }
        }
    }

    private void encodeStrings(StringVector texts, int count, boolean add) {
        strings = strings != null ? strings : new StringGroups(interner.strings());
        numbers = Rows.room(numbers, count);
        strings.number(texts, count, add, numbers);
        for (int row = 0; row < count; row++) {
            words[row] = numbered(numbers[row]);
        }
    }

    private long ofObject(Object value, boolean add) {
        Numeric trimmed = value instanceof Numeric number ? number.trimScale() : null;
        if (trimmed != null && trimmed.fitsLong()) {
            return ofDecimal(trimmed.unscaledLong(), trimmed.scale(), add);
        }
        return numbered(interner.numberOfObject(value, add));
    }

    private long ofDecimal(long unscaled, int scale, boolean add) {
        long digits = unscaled;
        int places = scale;
        while (places > 0 && digits % 10 == 0) {
            digits /= 10;
            places--;
        }
        boolean fits = places < 1 << SCALE_BITS && digits << SCALE_BITS >> SCALE_BITS == digits;
        return fits
                ? escaped(digits << SCALE_BITS | places, add)
                : numbered(interner.numberOfObject(Numeric.of(digits, places), add));
    }

    private long escaped(long word, boolean add) {
        return (int) (word >>> Integer.SIZE) == RESERVED_HIGH_HALF
                ? numbered(interner.numberOfObject(word, add))
                : word;
    }

    private static long numbered(int number) {
        return NULL_WORD + 1 + (number - Interner.ABSENT);
    }
}

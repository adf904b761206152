package io.coppice.engine.hash;

import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryUse;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Maps the values of one key column to longs that are equal just when the values are, so that one
/// kind of table serves all types. An integer is its own word.
///
/// A range of words is reserved: for null, and for the numbers of values that do not fit a word or
/// that would fall into the range themselves.
final class WordEncoder {
    private static final int RESERVED_HIGH_HALF = 0x8C0FF1CE;
    private static final long NULL_WORD = (long) RESERVED_HIGH_HALF << Integer.SIZE;
    private static final int MAX_INLINE_BYTES = 7;
    private static final int ROWS_FETCHED_AHEAD = 128;
    private static final int SCALE_BITS = 6;

    /// Stands for a code's word until a row has that code. No string has it.
    private static final long NOT_YET = NULL_WORD;

    /// Clearing this many codes' words costs about as much as encoding one row.
    private static final int CODES_PER_ROW = 16;

    private static final int MAX_REMEMBERED_CODES = 1 << 19;

    private final Interner interner;
    private final DictionaryUse use = new DictionaryUse();
    private long[] words = {};
    private long[] hashes = {};
    private @Nullable Dictionary dictionary;
    private long[] wordsByCode = {};
    private boolean dictionaryWasAdded;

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
            case DictionaryVector coded when prepare(coded, count, add) ->
                    encodeCodes(coded, count, add);
            case StringVector strings when interner.isLarge() ->
                    encodeFetchingAhead(strings, count, add);
            case StringVector strings -> {
                for (int row = 0; row < count; row++) {
                    words[row] = ofString(VectorOrder.comparable(strings, row), add);
                }
            }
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

    /// Starts to remember the words of a dictionary's codes, if enough rows have come with it.
    @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
    private boolean prepare(DictionaryVector coded, int count, boolean add) {
        if (coded.dictionary() == dictionary && dictionaryWasAdded == add) {
            return true;
        }
        int size = coded.dictionary().size();
        if (size
                > Math.min(
                        MAX_REMEMBERED_CODES,
                        use.count(coded.dictionary(), count) * CODES_PER_ROW)) {
            return false;
        }
        dictionary = coded.dictionary();
        dictionaryWasAdded = add;
        wordsByCode = Rows.room(wordsByCode, size);
        Arrays.fill(wordsByCode, 0, size, NOT_YET);
        return true;
    }

    private void encodeCodes(DictionaryVector coded, int count, boolean add) {
        int[] codes = coded.codes();
        for (int row = 0; row < count; row++) {
            words[row] = wordsByCode[codes[row]];
        }
        for (int row = 0; row < count; row++) {
            if (words[row] == NOT_YET) {
                if (wordsByCode[codes[row]] == NOT_YET) {
                    wordsByCode[codes[row]] = ofString(VectorOrder.comparable(coded, row), add);
                }
                words[row] = wordsByCode[codes[row]];
            }
        }
    }

    private void encodeFetchingAhead(StringVector strings, int count, boolean add) {
        hashes = Rows.room(hashes, count);
        for (int row = 0; row < count; row++) {
            hashes[row] = Hashes.ofBytes(VectorOrder.comparable(strings, row));
        }
        for (int from = 0; from < count; from += ROWS_FETCHED_AHEAD) {
            int to = Math.min(count, from + ROWS_FETCHED_AHEAD);
            interner.fetch(hashes, from, to, words);
            for (int row = from; row < to; row++) {
                Bytes value = VectorOrder.comparable(strings, row);
                words[row] =
                        value.length() <= MAX_INLINE_BYTES
                                ? ofString(value, add)
                                : numbered(interner.numberOf(value, hashes[row], add));
            }
        }
    }

    private long ofString(Bytes value, boolean add) {
        int length = value.length();
        return length <= MAX_INLINE_BYTES
                ? ByteWords.head(value.array(), value.start(), length)
                        | (long) length << (MAX_INLINE_BYTES * Byte.SIZE)
                : numbered(interner.numberOf(value, Hashes.ofBytes(value), add));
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

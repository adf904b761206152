package io.coppice.engine.hash;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Remembers groups in an array with one cell for each combination of dictionary codes and of
/// integers in a window. It starts afresh when a dictionary changes or a window must widen.
final class GroupCache {
    private static final int ALWAYS_CELLS = 1 << 10;
    private static final int MAX_CELLS = 1 << 21;
    private static final int CELLS_PER_ROW = 4;
    private static final int UNKNOWN = 0;
    private static final int ASKED = -1;

    /// Finds the groups of the rows that the cache does not know.
    @FunctionalInterface
    interface Source {
        int[] groupsOf(int[] rows, int count);
    }

    /// The values that one key column has cells for. Null comes after them, if it has one.
    private record Domain(@Nullable Dictionary dictionary, long low, long size, boolean hasNull) {
        long cells() {
            return size + (hasNull ? 1 : 0);
        }
    }

    private final @Nullable Domain[] domains;
    private final VectorBuffer buffer = new VectorBuffer();

    /// A group plus one, where it is known.
    private int[] cells = {};

    private boolean valid;

    /// Rows seen since the cells were last cleared, which pay for clearing them again.
    private long credit;

    GroupCache(int width) {
        domains = new Domain[width];
    }

    /// Whether [#find] can take these keys.
    @SuppressWarnings("ReferenceEquality") // An unchanged domain is the same object.
    boolean covers(Batch keys) {
        credit += keys.size();
        long needed = 1;
        for (int column = 0; column < domains.length; column++) {
            Domain domain = covering(domains[column], keys.column(column), keys.size());
            if (domain == null) {
                return false;
            }
            valid &= domain == domains[column];
            domains[column] = domain;
            needed *= domain.cells();
            if (needed > MAX_CELLS) {
                return false;
            }
        }
        if (!valid && needed <= ALWAYS_CELLS + credit * CELLS_PER_ROW) {
            cells = new int[(int) needed];
            credit = 0;
            valid = true;
        }
        return valid;
    }

    /// `source` may overwrite `groups`.
    void find(Batch keys, int[] groups, Source source) {
        int count = keys.size();
        int[] cellOfRow = cellsOf(keys);
        if (readCells(cellOfRow, count, groups)) {
            return;
        }
        int[] asked = buffer.ends(count);
        int askedCount = 0;
        for (int row = 0; row < count; row++) {
            if (cells[cellOfRow[row]] == UNKNOWN) {
                cells[cellOfRow[row]] = ASKED;
                asked[askedCount++] = row;
            }
        }
        int[] answers = source.groupsOf(asked, askedCount);
        for (int i = 0; i < askedCount; i++) {
            cells[cellOfRow[asked[i]]] = answers[i] + 1;
        }
        readCells(cellOfRow, count, groups);
    }

    long retainedBytes() {
        return (long) cells.length * Integer.BYTES;
    }

    /// @return whether all were known
    private boolean readCells(int[] cellOfRow, int count, int[] groups) {
        int[] known = cells;
        int signs = 0;
        for (int row = 0; row < count; row++) {
            int group = known[cellOfRow[row]] - 1;
            groups[row] = group;
            signs |= group;
        }
        return signs >= 0;
    }

    private int[] cellsOf(Batch keys) {
        int count = keys.size();
        int[] out = buffer.starts(count);
        Arrays.fill(out, 0, count, 0);
        for (int column = 0; column < domains.length; column++) {
            Domain domain = requireNonNull(domains[column]);
            Vector values = keys.column(column);
            if (values.nulls() != null) {
                addDigit(digitsWithNulls(values, domain, count), (int) domain.cells(), count, out);
            } else if (values instanceof DictionaryVector coded) {
                addDigit(coded.codes(), (int) domain.cells(), count, out);
            } else {
                addDigit(((LongVector) values).values(), domain, count, out);
            }
        }
        return out;
    }

    private int[] digitsWithNulls(Vector values, Domain domain, int count) {
        int[] digits = buffer.ends(count);
        if (values instanceof DictionaryVector coded) {
            System.arraycopy(coded.codes(), 0, digits, 0, count);
        } else {
            Arrays.fill(digits, 0, count, 0);
            addDigit(((LongVector) values).values(), domain, count, digits);
        }
        boolean[] nulls = requireNonNull(values.nulls());
        for (int row = 0; row < count; row++) {
            digits[row] = nulls[row] ? (int) domain.size() : digits[row];
        }
        return digits;
    }

    private static void addDigit(int[] codes, int size, int count, int[] out) {
        for (int row = 0; row < count; row++) {
            out[row] = out[row] * size + codes[row];
        }
    }

    private static void addDigit(long[] values, Domain domain, int count, int[] out) {
        int size = (int) domain.cells();
        int low = (int) domain.low();
        for (int row = 0; row < count; row++) {
            out[row] = out[row] * size + (int) values[row] - low;
        }
    }

    /// `old` if it has all these values, or else a domain that does; null if there is none.
    @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
    private static @Nullable Domain covering(@Nullable Domain old, Vector vector, int count) {
        if (count == 0) {
            return null;
        }
        boolean hasNull = vector.nulls() != null || (old != null && old.hasNull());
        if (vector instanceof DictionaryVector(_, Dictionary dictionary, _, _)) {
            return old != null && old.dictionary() == dictionary && old.hasNull() == hasNull
                    ? old
                    : new Domain(dictionary, 0, dictionary.size(), hasNull);
        }
        Representation representation = vector.type().representation();
        return vector instanceof LongVector longs
                        && longs.scale() == 0
                        && representation != Representation.FLOAT
                ? window(old, longs, count, hasNull)
                : null;
    }

    private static @Nullable Domain window(
            @Nullable Domain old, LongVector vector, int count, boolean hasNull) {
        long[] values = vector.values();
        boolean[] nulls = vector.nulls();
        long low = old == null ? Long.MAX_VALUE : old.low();
        long high = old == null ? Long.MIN_VALUE : old.low() + old.size() - 1;
        for (int row = 0; nulls == null && row < count; row++) {
            low = Math.min(low, values[row]);
            high = Math.max(high, values[row]);
        }
        for (int row = 0; nulls != null && row < count; row++) {
            if (!nulls[row]) {
                low = Math.min(low, values[row]);
                high = Math.max(high, values[row]);
            }
        }
        if (low > high
                || low < Long.MIN_VALUE / 4
                || high > Long.MAX_VALUE / 4
                || high - low >= MAX_CELLS) {
            return null;
        }
        if (old != null && old.size() == high - low + 1) {
            return old.hasNull() == hasNull ? old : new Domain(null, low, old.size(), hasNull);
        }
        long slack = (high - low) / 16;
        return new Domain(null, low - slack, high - low + 1 + 2 * slack, hasNull);
    }
}

package io.coppice.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Remembers a number for each code of a dictionary, and for null, from the first row that has it.
public final class CodeMemo {
    private static final int UNKNOWN = 0;
    private static final int ASKED = -1;
    private static final int MAX_CODES = 1 << 20;

    /// Clearing this many cells costs about as much as working on one row.
    private static final int CODES_PER_ROW = 16;

    /// Finds the numbers, none of them negative, of the rows that are new.
    @FunctionalInterface
    public interface Source {
        int[] numbersOf(int[] rows, int count);
    }

    private final DictionaryUse use = new DictionaryUse();
    private final VectorBuffer buffer = new VectorBuffer();
    private @Nullable Dictionary dictionary;

    /// A number plus one: for null, and then for each code.
    private int[] cells = {};

    private int cleared;

    /// Whether what it remembers holds for this dictionary.
    public boolean knows(Dictionary other) {
        return other.agreesWith(dictionary);
    }

    public void forget() {
        dictionary = null;
    }

    /// Whether [#find] can take this vector. A large dictionary must first be earned by its rows.
    public boolean covers(DictionaryVector coded, int count) {
        Dictionary next = coded.dictionary();
        if (next.size() > MAX_CODES) {
            return false;
        }
        if (!knows(next)) {
            if (next.size() > use.count(next, count) * CODES_PER_ROW) {
                return false;
            }
            cleared = 0;
        }
        dictionary = next;
        int needed = next.size() + 1;
        if (needed > cleared) {
            cells =
                    cells.length >= needed
                            ? cells
                            : Arrays.copyOf(cells, Math.max(needed, 2 * cells.length));
            Arrays.fill(cells, cleared, needed, UNKNOWN);
            cleared = needed;
        }
        return true;
    }

    /// `source` may overwrite `numbers`.
    public void find(DictionaryVector coded, int count, int[] numbers, Source source) {
        int[] cellOfRow = cellsOf(coded, count);
        if (read(cellOfRow, count, numbers)) {
            return;
        }
        int[] asked = buffer.ends(count);
        int askedCount = 0;
        for (int row = 0; row < count; row++) {
            int cell = cells[cellOfRow[row]];
            int isNew = 1 - ((cell | -cell) >>> 31);
            cells[cellOfRow[row]] = cell + isNew * ASKED;
            asked[askedCount] = row;
            askedCount += isNew;
        }
        // A source that fails leaves cells that say nothing.
        Dictionary current = dictionary;
        dictionary = null;
        int[] answers = source.numbersOf(asked, askedCount);
        dictionary = current;
        for (int i = 0; i < askedCount; i++) {
            cells[cellOfRow[asked[i]]] = answers[i] + 1;
        }
        read(cellOfRow, count, numbers);
    }

    public long retainedBytes() {
        return (long) cells.length * Integer.BYTES;
    }

    private int[] cellsOf(DictionaryVector coded, int count) {
        int[] cellOfRow = buffer.starts(count);
        int[] codes = coded.codes();
        boolean[] nulls = coded.nulls();
        for (int row = 0; row < count; row++) {
            cellOfRow[row] = codes[row] + 1;
        }
        for (int row = 0; nulls != null && row < count; row++) {
            cellOfRow[row] &= (nulls[row] ? 1 : 0) - 1;
        }
        return cellOfRow;
    }

    /// @return whether all were known
    private boolean read(int[] cellOfRow, int count, int[] numbers) {
        int[] known = cells;
        int signs = 0;
        for (int row = 0; row < count; row++) {
            int number = known[cellOfRow[row]] - 1;
            numbers[row] = number;
            signs |= number;
        }
        return signs >= 0;
    }
}

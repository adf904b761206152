package io.coppice.engine.hash;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;

/// Numbers the codes of one series of dictionaries, and never reads a string.
final class CodeGroups implements StringNumbering {
    private Dictionary dictionary;

    /// A number plus one: for null, and then for each code.
    private int[] cells = {};

    /// The cell of each number.
    private int[] places = {};

    private int size;

    CodeGroups(DictionaryVector first) {
        dictionary = first.dictionary();
    }

    /// Whether these strings are worth numbering by their codes.
    static boolean suits(Vector strings) {
        return strings instanceof DictionaryVector(SqlType type, Dictionary coding, _, _)
                && coding.series() != null
                && coding.series().isDistinct()
                && type.kind() != TypeKind.BPCHAR;
    }

    boolean continuesWith(Vector strings) {
        return strings instanceof DictionaryVector coded
                && coded.dictionary().agreesWith(dictionary);
    }

    /// @param strings it [#continuesWith] them
    @Override
    public void number(StringVector strings, int count, boolean add, int[] numbers) {
        DictionaryVector coded = (DictionaryVector) strings;
        makeRoom(coded.dictionary());
        int[] codes = coded.codes();
        boolean[] nulls = coded.nulls();
        int adding = add ? 1 : 0;
        int next = size;
        // New codes come at random, so a branch on them would be mispredicted.
        for (int row = 0; row < count; row++) {
            int place = nulls != null && nulls[row] ? 0 : codes[row] + 1;
            int isNew = ((cells[place] - 1) >>> 31) & adding;
            places[next] = place;
            next += isNew;
            cells[place] |= next & -isNew;
            numbers[row] = cells[place] - 1;
        }
        size = next;
    }

    private void makeRoom(Dictionary next) {
        dictionary = next.size() > dictionary.size() ? next : dictionary;
        if (cells.length <= dictionary.size()) {
            cells = Arrays.copyOf(cells, 2 * dictionary.size() + 1);
            places = Arrays.copyOf(places, cells.length + 1);
        }
    }

    @Override
    public DictionaryVector values(SqlType type) {
        int[] codes = new int[size];
        for (int number = 0; number < size; number++) {
            codes[number] = Math.max(0, places[number] - 1);
        }
        boolean[] nulls = cells.length == 0 || cells[0] == 0 ? null : new boolean[size];
        if (nulls != null) {
            nulls[cells[0] - 1] = true;
        }
        return new DictionaryVector(type, dictionary, codes, nulls);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return ((long) cells.length + places.length) * Integer.BYTES;
    }
}

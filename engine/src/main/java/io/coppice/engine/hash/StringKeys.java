package io.coppice.engine.hash;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The columns of a [GroupTable]'s key that are strings. Each string has a number, and is held once however many groups have it.
final class StringKeys {
    private final boolean byCode;
    private final @Nullable StringNumbering[] numberings;

    /// For each column, the number of each row of the last batch, and of each group.
    private final VectorBuffer[] ofRow;

    private final int[][] ofGroup;

    /// @param byCode see [GroupTable#GroupTable(int, boolean)]
    StringKeys(int width, boolean byCode) {
        this.byCode = byCode;
        numberings = new StringNumbering[width];
        ofRow = VectorBuffer.array(width);
        ofGroup = new int[width][0];
    }

    boolean continueWith(Batch keys) {
        for (int column = 0; column < numberings.length; column++) {
            Vector strings = keys.column(column);
            boolean continues =
                    switch (numberings[column]) {
                        case null -> true;
                        case CodeGroups codes -> codes.continuesWith(strings);
                        default -> !byCode || !CodeGroups.suits(strings);
                    };
            if (!continues) {
                return false;
            }
        }
        return true;
    }

    /// As [StringNumbering#number].
    void number(Batch keys, int column, boolean add, int[] numbers) {
        StringVector strings = (StringVector) keys.column(column);
        StringNumbering numbering = numberings[column];
        if (numbering == null) {
            numbering =
                    byCode && CodeGroups.suits(strings)
                            ? new CodeGroups((DictionaryVector) strings)
                            : new StringGroups(new StringIndex());
            numberings[column] = numbering;
        }
        numbering.number(strings, keys.size(), add, numbers);
    }

    /// The keys with an integer for every two strings, valid until the next call.
    Batch numbered(Batch keys, boolean add) {
        int count = keys.size();
        List<Vector> columns = new ArrayList<>(numberings.length);
        long[] halfFull = null;
        for (int column = 0; column < numberings.length; column++) {
            if (!(keys.column(column) instanceof StringVector)) {
                columns.add(keys.column(column));
                continue;
            }
            int[] numbers = ofRow[column].starts(count);
            number(keys, column, add, numbers);
            if (halfFull == null) {
                halfFull = ofRow[column].longs(count);
                columns.add(new LongVector(SqlType.INT8, halfFull, null));
                for (int row = 0; row < count; row++) {
                    halfFull[row] = numbers[row];
                }
            } else {
                for (int row = 0; row < count; row++) {
                    halfFull[row] =
                            halfFull[row] << Integer.SIZE | Integer.toUnsignedLong(numbers[row]);
                }
                halfFull = null;
            }
        }
        return new Batch(count, columns.toArray(Vector[]::new));
    }

    /// Notes the strings of the groups from `first` up to `end`, which the rows last [#numbered] have started.
    void keep(int[] groups, int first, int end) {
        for (int column = 0; column < numberings.length; column++) {
            if (numberings[column] == null) {
                continue;
            }
            if (ofGroup[column].length < end) {
                ofGroup[column] = Arrays.copyOf(ofGroup[column], 2 * end);
            }
            int[] kept = ofGroup[column];
            int[] numbers = ofRow[column].starts(0);
            for (int row = 0, group = first; group < end; row++) {
                kept[group] = numbers[row];
                group += groups[row] == group ? 1 : 0;
            }
        }
    }

    /// One column's string for each group, of which there is at least one.
    Vector values(int column, SqlType type, int groupCount) {
        StringVector values = requireNonNull(numberings[column]).values(type);
        return numberings.length == 1
                ? values
                : new VectorBuffer().gather(values, ofGroup[column], groupCount);
    }

    /// How many strings have a number.
    int size() {
        int total = 0;
        for (StringNumbering numbering : numberings) {
            total += numbering == null ? 0 : numbering.size();
        }
        return total;
    }

    long retainedBytes() {
        long total = 0;
        for (int column = 0; column < numberings.length; column++) {
            StringNumbering numbering = numberings[column];
            total +=
                    numbering == null
                            ? 0
                            : numbering.retainedBytes()
                                    + (long) ofGroup[column].length * Integer.BYTES;
        }
        return total;
    }
}

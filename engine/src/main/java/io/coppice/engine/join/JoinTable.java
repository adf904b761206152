package io.coppice.engine.join;

import io.coppice.engine.hash.BitmapIndex;
import io.coppice.engine.hash.HashIndex;
import io.coppice.engine.hash.KeyEncoder;
import io.coppice.engine.hash.KeyIndex;
import io.coppice.engine.hash.StringCodes;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.KeyFilter;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A join's build rows, indexed by key. It does not change, so threads and tasks may share it.
public final class JoinTable {
    static final int END = KeyIndex.MISSING;

    private final Batch rows;
    private final Batch keys;
    private final KeyEncoder encoder;
    private final KeyIndex index;

    /// The first row of each key, or null where the number of a key is its only row.
    private final int @Nullable [] firstRows;

    /// The next row of the same key, or null if the keys are unique.
    private final int @Nullable [] nextRows;

    /// @param keys the key of each row; it and `rows` are kept
    public JoinTable(Batch rows, Batch keys, List<PlanNode.Join.Key> conditions) {
        this.rows = coded(rows);
        int[] matchable = matchableRows(keys, conditions);
        this.keys =
                matchable == null
                        ? keys
                        : new BatchBuffer().gather(keys, matchable, matchable.length);
        int count = this.keys.size();
        encoder = new KeyEncoder(conditions.size());
        long[][] words = encoder.encode(this.keys, true);
        int[] numbers = new int[count];
        index = indexOf(words, count, numbers);
        nextRows = index.size() == count ? null : new int[rows.size()];
        firstRows =
                nextRows == null
                                && matchable == null
                                && Arrays.equals(numbers, 0, count, Rows.all(count), 0, count)
                        ? null
                        : new int[index.size()];
        if (firstRows != null) {
            Arrays.fill(firstRows, END);
            for (int i = count - 1; i >= 0; i--) {
                int row = matchable == null ? i : matchable[i];
                if (nextRows != null) {
                    nextRows[row] = firstRows[numbers[i]];
                }
                firstRows[numbers[i]] = row;
            }
        }
    }

    public Batch rows() {
        return rows;
    }

    /// Whether no probe row can match.
    public boolean matchesNothing() {
        return keys.size() == 0;
    }

    /// The filter on one key column, whose nulls must not match.
    public KeyFilter filterOn(int key) {
        return new KeyFilter(
                keys.column(key),
                keys.size(),
                index instanceof BitmapIndex bitmap && holdsOwnWords(bitmap) ? bitmap : null);
    }

    KeyEncoder newEncoder() {
        return encoder.forLookups();
    }

    boolean hasUniqueKeys() {
        return nextRows == null;
    }

    /// Writes the first build row of each probe key, or [#END], into `out`.
    void findFirst(long[][] words, int count, int[] out) {
        index.find(words, count, out);
        for (int row = 0; firstRows != null && firstRows.length > 0 && row < count; row++) {
            int number = out[row];
            out[row] = firstRows[Math.max(number, 0)] | (number >> 31);
        }
    }

    int next(int row) {
        return nextRows == null ? END : nextRows[row];
    }

    /// Integers in the encoder's reserved range are indexed under other words.
    private static boolean holdsOwnWords(BitmapIndex bitmap) {
        return !bitmap.containsAnyBetween(Long.MIN_VALUE, Long.MIN_VALUE / 2);
    }

    private static KeyIndex indexOf(long[][] words, int count, int[] numbers) {
        BitmapIndex bitmap = words.length == 1 ? BitmapIndex.of(words[0], count) : null;
        if (bitmap != null) {
            bitmap.find(words, count, numbers);
            return bitmap;
        }
        HashIndex hashed = new HashIndex(words.length, words.length == 0 ? 1 : count);
        hashed.add(words, count, numbers);
        return hashed;
    }

    /// The rows whose key can equal another, or null if all can.
    private static int @Nullable [] matchableRows(Batch keys, List<PlanNode.Join.Key> conditions) {
        boolean[] unmatchable = null;
        VectorBuffer buffer = new VectorBuffer();
        for (int key = 0; key < conditions.size(); key++) {
            if (!conditions.get(key).nullsMatch()) {
                unmatchable = buffer.eitherNull(unmatchable, keys.column(key).nulls(), keys.size());
            }
        }
        if (unmatchable == null) {
            return null;
        }
        int[] rows = new int[keys.size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += unmatchable[row] ? 0 : 1;
        }
        return count == rows.length ? null : Arrays.copyOf(rows, count);
    }

    /// Strings become codes. Joined rows then copy one number for each, and the operators above do
    /// their work once for each code.
    private static Batch coded(Batch rows) {
        Vector[] columns = rows.columns().clone();
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] instanceof BytesVector strings) {
                columns[i] = StringCodes.of(strings, rows.size());
            }
        }
        return new Batch(rows.size(), columns);
    }
}

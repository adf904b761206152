package io.coppice.engine.vector;

import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// As [BatchBuilder], but a column whose rows all come with one dictionary stays coded. Its strings are then neither
/// copied here nor hashed by whoever reads them.
public final class CodedBatchBuilder {
    /// A batch keeps its dictionaries alive, which nobody counts. So they must be small, and serve a fair number of rows.
    private static final int MAX_DICTIONARY_BYTES = 4 << 20;

    private static final int MAX_MEAN_BYTES = 128;
    private static final int MIN_ROWS = 32;

    /// With longer entries, a few codes could stand for very many bytes.
    private static final int MAX_SERIES_ENTRY_BYTES = 4096;

    private final boolean keepsSeries;

    private final VectorBuilder[] plain;
    private final @Nullable Codes[] coded;
    private int size;

    /// The rows of one column so far.
    private static final class Codes {
        Dictionary dictionary;
        int[] codes = {};
        boolean @Nullable [] nulls;

        Codes(Dictionary dictionary) {
            this.dictionary = dictionary;
        }

        void append(DictionaryVector source, int[] rows, int at, int count) {
            if (codes.length < at + count) {
                codes = Arrays.copyOf(codes, Math.max(at + count, 2 * codes.length));
                nulls = nulls == null ? null : Arrays.copyOf(nulls, codes.length);
            }
            dictionary =
                    source.dictionary().size() > dictionary.size()
                            ? source.dictionary()
                            : dictionary;
            int[] from = source.codes();
            for (int i = 0; i < count; i++) {
                codes[at + i] = from[rows[i]];
            }
            boolean[] sourceNulls = source.nulls();
            if (sourceNulls != null) {
                nulls = nulls == null ? new boolean[codes.length] : nulls;
                for (int i = 0; i < count; i++) {
                    nulls[at + i] = sourceNulls[rows[i]];
                }
            }
        }
    }

    /// @param keepsSeries whether its batch will be read soon, so that it may keep the large dictionaries of a scan
    public CodedBatchBuilder(List<SqlType> types, boolean keepsSeries) {
        this.keepsSeries = keepsSeries;
        plain = new VectorBuilder[types.size()];
        Arrays.setAll(plain, column -> VectorBuilder.of(types.get(column)));
        coded = new Codes[plain.length];
    }

    public int size() {
        return size;
    }

    /// Whether appending rows of this batch would cost a column its codes.
    public boolean wouldDecode(Batch batch) {
        for (int column = 0; column < coded.length; column++) {
            if (coded[column] != null && !continues(column, batch.column(column))) {
                return true;
            }
        }
        return false;
    }

    public void append(Batch batch, int[] rows, int count) {
        for (int column = 0; column < plain.length; column++) {
            Vector source = batch.column(column);
            if (size == 0
                    && source instanceof DictionaryVector strings
                    && isWorthKeeping(strings.dictionary(), count)) {
                coded[column] = new Codes(strings.dictionary());
            }
            Codes codes = coded[column];
            if (codes != null && continues(column, source)) {
                codes.append((DictionaryVector) source, rows, size, count);
                continue;
            }
            if (codes != null) {
                plain[column].append(vectorOf(column), size);
                coded[column] = null;
            }
            plain[column].append(source, rows, count);
        }
        size += count;
    }

    /// Nothing may be appended afterwards.
    public Batch build() {
        Vector[] vectors = new Vector[plain.length];
        Arrays.setAll(vectors, this::vectorOf);
        return new Batch(size, vectors);
    }

    /// Coded strings count as they would if they were copied, since they may yet be sent.
    public long retainedBytes() {
        long total = 0;
        for (int column = 0; column < plain.length; column++) {
            Codes codes = coded[column];
            total +=
                    codes == null
                            ? plain[column].retainedBytes()
                            : (long) size * (Integer.BYTES + meanBytes(codes.dictionary));
        }
        return total;
    }

    private boolean isWorthKeeping(Dictionary dictionary, int count) {
        if (dictionary.series() != null) {
            return keepsSeries && isNarrow(dictionary);
        }
        return dictionary.entries().data().length <= MAX_DICTIONARY_BYTES
                && meanBytes(dictionary) <= MAX_MEAN_BYTES
                && count >= MIN_ROWS;
    }

    private static boolean isNarrow(Dictionary dictionary) {
        return dictionary.series() == null
                || dictionary.series().longestOf(dictionary) <= MAX_SERIES_ENTRY_BYTES;
    }

    private static int meanBytes(Dictionary dictionary) {
        return dictionary.entries().data().length / Math.max(1, dictionary.size());
    }

    private boolean continues(int column, Vector source) {
        Codes codes = coded[column];
        return codes != null
                && source instanceof DictionaryVector strings
                && strings.dictionary().agreesWith(codes.dictionary)
                && isNarrow(strings.dictionary());
    }

    private Vector vectorOf(int column) {
        Codes codes = coded[column];
        return codes == null
                ? plain[column].build()
                : new DictionaryVector(
                        plain[column].type, codes.dictionary, codes.codes, codes.nulls);
    }
}

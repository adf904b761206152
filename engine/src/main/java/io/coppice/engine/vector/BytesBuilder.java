package io.coppice.engine.vector;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a vector of byte strings, laid end to end.
public final class BytesBuilder extends VectorBuilder {
    private static final int SHORT_BYTES = 2 * Long.BYTES;

    private byte[] data = {};
    private int[] starts = {};
    private int[] ends = {};
    private int used;

    public BytesBuilder(SqlType type) {
        super(type);
    }

    public void appendBytes(Bytes value) {
        appendBytes(value.array(), value.start(), value.end());
    }

    public void appendBytes(byte[] source, int start, int end) {
        int length = end - start;
        reserve(1, length);
        System.arraycopy(source, start, data, used, length);
        starts[size] = used;
        used += length;
        ends[size++] = used;
    }

    public void appendPadded(Bytes value, int spaces) {
        reserve(1, (long) value.length() + spaces);
        appendBytes(value);
        Arrays.fill(data, used, used + spaces, (byte) ' ');
        used += spaces;
        ends[size - 1] = used;
    }

    /// Makes room for more values, of so many bytes in all.
    public void reserve(int count, long bytes) {
        if (starts.length - size < count) {
            starts = Arrays.copyOf(starts, grown(starts.length, (long) size + count));
            ends = Arrays.copyOf(ends, starts.length);
        }
        if (data.length - used < bytes) {
            data = Arrays.copyOf(data, grown(data.length, used + bytes));
        }
    }

    /// The arrays as they are now, for loops that cannot afford a view.
    public byte[] data() {
        return data;
    }

    public int[] starts() {
        return starts;
    }

    public int[] ends() {
        return ends;
    }

    /// A view of a value appended earlier.
    public Bytes bytes(int row) {
        return new Bytes(data, starts[row], ends[row]);
    }

    @Override
    public void clear() {
        super.clear();
        used = 0;
    }

    @Override
    public long retainedBytes() {
        return data.length + 2L * Integer.BYTES * starts.length;
    }

    @Override
    void appendValue(Object value) {
        appendBytes((Bytes) value);
    }

    @Override
    void appendFiller() {
        appendBytes(Bytes.EMPTY);
    }

    @Override
    void appendRows(Vector source, int[] rows, int count) {
        int[] codes = source instanceof DictionaryVector coded ? coded.codes() : null;
        BytesVector from =
                source instanceof DictionaryVector coded
                        ? coded.dictionary().entries()
                        : (BytesVector) source;
        reserve(count, 0);
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            int row = codes == null ? rows[i] : codes[rows[i]];
            starts[size + i] = from.starts()[row];
            ends[size + i] = from.ends()[row];
            bytes += from.ends()[row] - from.starts()[row];
        }
        reserve(0, bytes);
        copyRanges(from.data(), count);
    }

    /// Copies the bytes of the next rows, whose ranges so far lie in `source`. Neighbours go together.
    private void copyRanges(byte[] source, int count) {
        int last = size + count;
        int position = used;
        for (int row = size; row < last; ) {
            int from = starts[row];
            int to = from;
            for (; row < last && starts[row] == to; row++) {
                to = ends[row];
                starts[row] += position - from;
                ends[row] += position - from;
            }
            copy(source, from, position, to - from);
            position += to - from;
        }
        size = last;
        used = position;
    }

    /// A short string goes as two words, which is quicker than a call. What follows it is overwritten later.
    private void copy(byte[] source, int from, int to, int length) {
        if (length <= SHORT_BYTES
                && from <= source.length - SHORT_BYTES
                && to <= data.length - SHORT_BYTES) {
            ByteWords.put(data, to, ByteWords.at(source, from));
            ByteWords.put(data, to + Long.BYTES, ByteWords.at(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, data, to, length);
        }
    }

    @Override
    BytesVector build(boolean @Nullable [] nullRows) {
        return new BytesVector(type, data, starts, ends, nullRows);
    }
}

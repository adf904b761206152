package io.coppice.engine.vector;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a vector of byte strings, laid end to end.
public final class BytesBuilder extends VectorBuilder {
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
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, grown(size, size + 1L));
            ends = Arrays.copyOf(ends, starts.length);
        }
        if (data.length - used < length) {
            data = Arrays.copyOf(data, grown(data.length, (long) used + length));
        }
        System.arraycopy(source, start, data, used, length);
        starts[size] = used;
        used += length;
        ends[size++] = used;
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
        for (int i = 0; i < count; i++) {
            int row = codes == null ? rows[i] : codes[rows[i]];
            appendBytes(from.data(), from.starts()[row], from.ends()[row]);
        }
    }

    @Override
    BytesVector build(boolean @Nullable [] nullRows) {
        return new BytesVector(type, data, starts, ends, nullRows);
    }
}

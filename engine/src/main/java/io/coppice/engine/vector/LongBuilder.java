package io.coppice.engine.vector;

import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a vector of booleans, integers or floats.
public final class LongBuilder extends VectorBuilder {
    private long[] values = {};

    public LongBuilder(SqlType type) {
        super(type);
    }

    public void appendLong(long value) {
        reserve(1);
        values[size++] = value;
    }

    /// A boxed boolean, integer or float as a [LongVector] holds it.
    public static long unbox(Object value) {
        return switch (value) {
            case Long integer -> integer;
            case Boolean truth -> truth ? 1 : 0;
            case Double real -> Double.doubleToRawLongBits(real);
            default ->
                    throw new IllegalArgumentException("not held in a long: " + value.getClass());
        };
    }

    @Override
    public long retainedBytes() {
        return (long) values.length * Long.BYTES;
    }

    @Override
    void appendValue(Object value) {
        appendLong(unbox(value));
    }

    @Override
    void appendFiller() {
        appendLong(0);
    }

    @Override
    void appendRows(Vector source, int[] rows, int count) {
        long[] from = ((LongVector) source).values();
        reserve(count);
        long[] to = values;
        int offset = size;
        for (int i = 0; i < count; i++) {
            to[offset + i] = from[rows[i]];
        }
        size += count;
    }

    @Override
    LongVector build(boolean @Nullable [] nullRows) {
        return new LongVector(type, values, nullRows);
    }

    private void reserve(int more) {
        if (values.length - size < more) {
            values = Arrays.copyOf(values, grown(values.length, (long) size + more));
        }
    }
}

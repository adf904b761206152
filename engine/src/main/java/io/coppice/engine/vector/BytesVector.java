package io.coppice.engine.vector;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Byte strings as ranges of one array, so choosing rows copies no bytes.
public record BytesVector(
        SqlType type, byte[] data, int[] starts, int[] ends, boolean @Nullable [] nulls)
        implements StringVector {
    @Override
    public BytesVector withType(SqlType other) {
        return new BytesVector(other, data, starts, ends, nulls);
    }

    /// As the entries of a dictionary are.
    public BytesVector withoutNulls() {
        return new BytesVector(type, data, starts, ends, null);
    }

    @Override
    public Bytes bytes(int row) {
        return new Bytes(data, starts[row], ends[row]);
    }
}

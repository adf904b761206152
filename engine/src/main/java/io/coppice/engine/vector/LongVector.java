package io.coppice.engine.vector;

import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Booleans, integers, dates and times, the bits of doubles, or decimals that share `scale`.
public record LongVector(SqlType type, long[] values, boolean @Nullable [] nulls, int scale)
        implements Vector {
    public LongVector(SqlType type, long[] values, boolean @Nullable [] nulls) {
        this(type, values, nulls, 0);
    }

    @Override
    public LongVector withType(SqlType other) {
        return new LongVector(other, values, nulls, scale);
    }

    @Override
    public Object value(int row) {
        return box(type, values[row], scale);
    }

    /// The boxed form of one value of such a vector.
    public static Object box(SqlType type, long value, int scale) {
        return switch (type.representation()) {
            case BOOLEAN -> value != 0;
            case INTEGER -> value;
            case FLOAT -> Double.longBitsToDouble(value);
            case NUMERIC -> Numeric.of(value, scale);
            case BYTES, OBJECT -> throw new IllegalArgumentException("not held in longs: " + type);
        };
    }
}

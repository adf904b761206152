package io.coppice.engine.vector;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Boxed values: those of the object types, and decimals that do not fit one scaled long.
public record ObjectVector(SqlType type, @Nullable Object[] values, boolean @Nullable [] nulls)
        implements Vector {
    @Override
    public ObjectVector withType(SqlType other) {
        return new ObjectVector(other, values, nulls);
    }

    @Override
    public Object value(int row) {
        return requireNonNull(values[row]);
    }
}

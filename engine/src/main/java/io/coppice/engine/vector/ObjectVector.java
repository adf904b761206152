package io.coppice.engine.vector;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Boxed values: those of the object types, and decimals that do not fit one scaled long.
/// A `jsonb` value may be held as [JsonbText].
public record ObjectVector(SqlType type, @Nullable Object[] values, boolean @Nullable [] nulls)
        implements Vector {
    @Override
    public ObjectVector withType(SqlType other) {
        return new ObjectVector(other, values, nulls);
    }

    @Override
    public Object value(int row) {
        Object value = requireNonNull(values[row]);
        return value instanceof JsonbText text ? text.parsed() : value;
    }

    /// A row as it is held, or null. Only a builder of this type may be given it.
    public @Nullable Object held(int row) {
        return isNull(row) ? null : values[row];
    }

    /// The binary form of a row that is not null. The caller must not change it.
    public byte[] binary(int row) {
        return values[row] instanceof JsonbText text ? text.binary() : type.encode(value(row));
    }
}

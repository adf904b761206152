package io.coppice.engine.vector;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// Boxed values: those of the object types, and decimals that do not fit one scaled long.
/// A `jsonb` value may be held as [JsonbText], and decimals as [WideDecimals], which are boxed as they are read.
///
/// @param boxed empty if there are `decimals`
public record ObjectVector(
        SqlType type,
        @Nullable Object[] boxed,
        @Nullable WideDecimals decimals,
        boolean @Nullable [] nulls)
        implements Vector {
    public ObjectVector(SqlType type, @Nullable Object[] boxed, boolean @Nullable [] nulls) {
        this(type, boxed, null, nulls);
    }

    public ObjectVector(WideDecimals decimals, boolean @Nullable [] nulls) {
        this(SqlType.NUMERIC, new Object[0], decimals, nulls);
    }

    @Override
    public ObjectVector withType(SqlType other) {
        return new ObjectVector(other, boxed, decimals, nulls);
    }

    @Override
    public Object value(int row) {
        Object value = requireNonNull(stored(row));
        return value instanceof JsonbText text ? text.parsed() : value;
    }

    /// A row as it is held, or null. Only a builder of this type may be given it.
    public @Nullable Object held(int row) {
        return isNull(row) ? null : stored(row);
    }

    /// The binary form of a row that is not null. The caller must not change it.
    public byte[] binary(int row) {
        return stored(row) instanceof JsonbText text ? text.binary() : type.encode(value(row));
    }

    private @Nullable Object stored(int row) {
        return decimals != null ? decimals.get(row) : boxed[row];
    }
}

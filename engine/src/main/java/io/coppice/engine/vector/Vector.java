package io.coppice.engine.vector;

import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// One column of a [Batch], which knows how many rows count; the arrays may be longer.
///
/// A null row holds an arbitrary value that is safe to read.
public sealed interface Vector permits LongVector, StringVector, ObjectVector {
    SqlType type();

    /// Which rows are null, or null when none is.
    boolean @Nullable [] nulls();

    /// The same values, read as another type of the same representation.
    Vector withType(SqlType type);

    /// The boxed value of a row that is not null. It stays valid after the batch is reused.
    Object value(int row);

    default boolean isNull(int row) {
        boolean[] nulls = nulls();
        return nulls != null && nulls[row];
    }

    /// The boxed value of a row, or null.
    default @Nullable Object get(int row) {
        return isNull(row) ? null : value(row);
    }

    /// How many of the first `count` rows are null.
    default int nullCount(int count) {
        int found = 0;
        for (int row = 0; nulls() != null && row < count; row++) {
            found += isNull(row) ? 1 : 0;
        }
        return found;
    }
}

package io.coppice.engine.plan;

import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// A column by its permanent id. Rows stored before it was added read `absent`, or null.
public record StoredColumn(int id, String name, SqlType type, Expr.@Nullable Constant absent) {
    /// The id that a row keeps for life.
    public static final StoredColumn ROW_ID = new StoredColumn(-1, "row_id", SqlType.INT8, null);

    /// The commit timestamp of the row's version, or the store's own mark for an uncommitted one.
    public static final StoredColumn ROW_VERSION =
            new StoredColumn(-2, "row_version", SqlType.INT8, null);

    public @Nullable Object absentValue() {
        return absent == null ? null : absent.value();
    }
}

package io.coppice.coordinator.system.describe;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Text forms as one session reads and writes them: in its time zone, with names for `regclass` and its kin.
public record ValueText(TextContext time, ObjectNames names) {
    public ValueText {
        time = time.with(names);
    }

    public Object parse(SqlType type, Bytes text) {
        return type.parse(text, time);
    }

    /// Valid only as long as the vector is.
    public @Nullable Bytes format(Vector column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        Object value =
                column instanceof StringVector strings ? strings.bytes(row) : column.value(row);
        return column.type().format(value, time);
    }
}

package io.coppice.coordinator.system.describe;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Text forms as one session reads and writes them: in its time zone, with names for `regclass` and its kin.
public record ValueText(TextContext time, ObjectNames names) {
    public Object parse(SqlType type, Bytes text) {
        return ObjectNames.isReference(type)
                ? Long.valueOf(names.oidOf(type.kind(), text.toString()))
                : type.parse(text, time);
    }

    /// Valid only as long as the vector is.
    public @Nullable Bytes format(Vector column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        SqlType type = column.type();
        Object value =
                column instanceof StringVector strings ? strings.bytes(row) : column.value(row);
        if (value instanceof SqlArray array && ObjectNames.isReference(array.elementType())) {
            return type.format(
                    array.map(SqlType.TEXT, oid -> name(array.elementType(), oid)), time);
        }
        return ObjectNames.isReference(type) ? name(type, value) : type.format(value, time);
    }

    private Bytes name(SqlType type, Object oid) {
        return Bytes.of(names.nameOf(type.kind(), (Long) oid));
    }
}

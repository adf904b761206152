package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.stored.Stored;
import java.util.List;

/// An enumerated type. It travels with its labels, so that no node needs the catalog to read a value.
@Stored(fields = "oid name labels")
public record EnumType(int oid, String name, List<String> labels) {
    public EnumValue valueOf(String label) {
        int position = labels.indexOf(label);
        if (position < 0) {
            throw SqlError.of(
                    SqlState.INVALID_TEXT_REPRESENTATION,
                    "invalid input value for enum %s: \"%s\"",
                    name,
                    label);
        }
        return new EnumValue(position, label);
    }
}

package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One entry of an option list, such as `WITH (fpp = 0.01)` or `(FORMAT json)`.
///
/// @param values none for a bare name, several for a parenthesized list, else one
public record Option(String name, List<String> values, int position) {
    public @Nullable String value() {
        return values.isEmpty() ? null : values.getFirst();
    }
}

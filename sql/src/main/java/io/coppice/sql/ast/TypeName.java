package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A type as written. The standard's spellings arrive under their `pg_type` names: `double precision`
/// as `float8`, `char` as `bpchar(1)`, `NUMBER` as `numeric`, `VARIANT` as `jsonb`.
///
/// @param column for `table.column%TYPE`, which only a routine's signature can have; `name` is then the table's
public record TypeName(
        QualifiedName name, List<Integer> modifiers, boolean array, @Nullable String column) {
    public TypeName(QualifiedName name, List<Integer> modifiers, boolean array) {
        this(name, modifiers, array, null);
    }

    public static TypeName of(String name, int position) {
        return new TypeName(QualifiedName.of(name, position), List.of(), false);
    }
}

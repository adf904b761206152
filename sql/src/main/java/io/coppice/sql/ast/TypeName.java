package io.coppice.sql.ast;

import java.util.List;

/// A type as written. The standard's spellings arrive under their `pg_type` names: `double precision`
/// as `float8`, `char` as `bpchar(1)`, `NUMBER` as `numeric`, `VARIANT` as `jsonb`.
public record TypeName(QualifiedName name, List<Integer> modifiers, boolean array) {
    public static TypeName of(String name, int position) {
        return new TypeName(QualifiedName.of(name, position), List.of(), false);
    }
}

package io.coppice.engine.types;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The names and oids by which SQL text and the protocol refer to built-in types.
public final class TypeNames {
    private static final Map<String, SqlType> BY_NAME = new HashMap<>();
    private static final Map<Integer, SqlType> BY_OID = new TreeMap<>();

    static {
        for (TypeKind kind : TypeKind.values()) {
            SqlType type = SqlType.of(kind);
            if (!type.polymorphic() && !type.isUserDefined()) {
                define(type);
                BY_NAME.put(kind.displayName(), type);
                kind.aliases().forEach(alias -> BY_NAME.put(alias, type));
            }
            if (kind.arrayOid() != 0) {
                define(SqlType.arrayOf(type));
            }
        }
        define(SqlType.INT2_VECTOR);
        define(SqlType.OID_VECTOR);
    }

    private TypeNames() {}

    private static void define(SqlType type) {
        BY_OID.put(type.oid(), type);
        BY_NAME.put(type.internalName(), type);
    }

    /// Finds a type by its `pg_type` name or its standard one. `char` is the catalogs' one-byte type:
    /// the grammar's `CHAR` is `bpchar`.
    public static Optional<SqlType> byName(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    public static Optional<SqlType> byOid(int oid) {
        return Optional.ofNullable(BY_OID.get(oid));
    }

    public static List<SqlType> builtIn() {
        return List.copyOf(BY_OID.values());
    }

    /// The types that only a function's signature can have.
    public static List<SqlType> polymorphic() {
        Stream<SqlType> scalars =
                Stream.of(TypeKind.values())
                        .filter(kind -> kind != TypeKind.ARRAY)
                        .map(SqlType::of)
                        .filter(SqlType::polymorphic);
        Stream<SqlType> arrays =
                Stream.of(TypeKind.ANYELEMENT, TypeKind.ANYCOMPATIBLE)
                        .map(SqlType::of)
                        .map(SqlType::arrayOf);
        return Stream.concat(scalars, arrays).toList();
    }
}

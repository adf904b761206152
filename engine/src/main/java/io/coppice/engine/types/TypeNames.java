package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// The names, oids and modifiers by which SQL text and the protocol refer to built-in types.
public final class TypeNames {
    private static final int MAX_NUMERIC_PRECISION = 1000;
    private static final int MAX_STRING_LENGTH = 10_485_760;
    private static final int MAX_TIME_PRECISION = 6;

    private static final Map<TypeKind, Integer> ARRAY_OIDS = new EnumMap<>(TypeKind.class);
    private static final Map<String, SqlType> BY_NAME = new HashMap<>();
    private static final Map<Integer, SqlType> BY_OID = new TreeMap<>();

    static {
        define(TypeKind.BOOL, 1000);
        define(TypeKind.INT2, 1005);
        define(TypeKind.INT4, 1007, "int");
        define(TypeKind.INT8, 1016);
        define(TypeKind.FLOAT4, 1021);
        define(TypeKind.FLOAT8, 1022, "float");
        define(TypeKind.NUMERIC, 1231, "decimal", "dec", "number");
        define(TypeKind.TEXT, 1009);
        define(TypeKind.VARCHAR, 1015, "char varying");
        define(TypeKind.BPCHAR, 1014);
        define(TypeKind.BYTEA, 1001);
        define(TypeKind.DATE, 1182);
        define(TypeKind.TIME, 1183);
        define(TypeKind.TIMETZ, 1270);
        define(TypeKind.TIMESTAMP, 1115);
        define(TypeKind.TIMESTAMPTZ, 1185);
        define(TypeKind.INTERVAL, 1187);
        define(TypeKind.UUID, 2951);
        define(TypeKind.INET, 1041);
        define(TypeKind.CIDR, 651);
        define(TypeKind.JSONPATH, 4073);
        define(TypeKind.JSON, 199);
        define(TypeKind.JSONB, 3807, "variant");
        define(TypeKind.RECORD, 2287);
        define(TypeKind.NAME, 1003);
        define(TypeKind.CHAR, 1002);
        define(TypeKind.OID, 1028);
        define(TypeKind.REGCLASS, 2210);
        define(TypeKind.REGTYPE, 2211);
        define(TypeKind.REGPROC, 1008);
        define(TypeKind.REGNAMESPACE, 4090);
        define(TypeKind.VOID, 0);
        define(TypeKind.UNKNOWN, 0);
        for (SqlType vector : List.of(SqlType.INT2_VECTOR, SqlType.OID_VECTOR)) {
            BY_OID.put(vector.oid(), vector);
            BY_NAME.put(internalName(vector), vector);
        }
    }

    private TypeNames() {}

    private static void define(TypeKind kind, int arrayOid, String... aliases) {
        SqlType type = new SqlType(kind, -1, null, null);
        BY_OID.put(kind.oid(), type);
        BY_NAME.put(internalName(type), type);
        BY_NAME.put(kind.displayName(), type);
        for (String alias : aliases) {
            BY_NAME.put(alias, type);
        }
        if (arrayOid != 0) {
            ARRAY_OIDS.put(kind, arrayOid);
            BY_OID.put(arrayOid, SqlType.arrayOf(type));
            BY_NAME.put("_" + internalName(type), SqlType.arrayOf(type));
        }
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

    /// The oid of arrays of `element`, or 0. An enum's array type takes the oid after the enum's.
    public static int arrayOid(SqlType element) {
        if (element.enumType() != null) {
            return element.oid() + 1;
        }
        return element.polymorphic()
                ? TypeKind.ARRAY.oid()
                : ARRAY_OIDS.getOrDefault(element.kind(), 0);
    }

    /// The name in `pg_type`: `int4`, `_text`.
    public static String internalName(SqlType type) {
        if (type.isVector()) {
            return internalName(type.elementType()) + "vector";
        }
        if (type.element() != null) {
            return type.polymorphic() ? "anyarray" : "_" + internalName(type.elementType());
        }
        if (type.kind() == TypeKind.ENUM) {
            return type.enumType() == null ? "anyenum" : type.enumType().name();
        }
        return type.kind().name().toLowerCase(Locale.ROOT);
    }

    /// Applies the numbers written after a type's name, as in `numeric(15, 2)`.
    public static SqlType withModifiers(SqlType type, List<Integer> modifiers) {
        if (modifiers.isEmpty()) {
            return type;
        }
        if (modifiers.size()
                > (type.kind() == TypeKind.NUMERIC || type.kind() == TypeKind.INTERVAL ? 2 : 1)) {
            throw invalidModifier("invalid type modifier");
        }
        int first = modifiers.getFirst();
        return switch (type.kind()) {
            case NUMERIC -> numeric(first, modifiers.size() == 2 ? modifiers.get(1) : 0);
            case VARCHAR -> SqlType.varchar(checkedLength(first, "varchar"));
            case BPCHAR -> SqlType.bpchar(checkedLength(first, "char"));
            case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> type.withModifier(timePrecision(first));
            case INTERVAL ->
                    type.withModifier(
                            modifiers.size() == 1
                                    ? IntervalFields.ALL.modifier(timePrecision(first))
                                    : IntervalFields.of(first << 16)
                                            .modifier(
                                                    Math.clamp(
                                                            modifiers.get(1),
                                                            -1,
                                                            MAX_TIME_PRECISION)));
            default ->
                    throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "type modifier is not allowed for type \"%s\"",
                            internalName(type));
        };
    }

    /// The name as `format_type` writes it.
    public static String format(SqlType type) {
        if (type.element() != null) {
            return type.polymorphic() ? "anyarray" : format(type.elementType()) + "[]";
        }
        String name = type.enumType() != null ? type.enumType().name() : type.kind().displayName();
        if (!type.hasModifier()) {
            return name;
        }
        return switch (type.kind()) {
            case NUMERIC -> name + "(" + type.precision() + "," + type.scale() + ")";
            case VARCHAR, BPCHAR -> name + "(" + type.length() + ")";
            case TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ ->
                    name.replaceFirst(" ", "(" + type.modifier() + ") ");
            case INTERVAL -> name + IntervalFields.describe(type.modifier());
            default -> name;
        };
    }

    private static SqlType numeric(int precision, int scale) {
        if (precision < 1 || precision > MAX_NUMERIC_PRECISION) {
            throw invalidModifier("NUMERIC precision " + precision + " must be between 1 and 1000");
        }
        if (Math.abs(scale) > MAX_NUMERIC_PRECISION) {
            throw invalidModifier("NUMERIC scale " + scale + " must be between -1000 and 1000");
        }
        return SqlType.numeric(precision, scale);
    }

    private static int checkedLength(int length, String typeName) {
        if (length < 1) {
            throw invalidModifier("length for type " + typeName + " must be at least 1");
        }
        if (length > MAX_STRING_LENGTH) {
            throw invalidModifier(
                    "length for type " + typeName + " cannot exceed " + MAX_STRING_LENGTH);
        }
        return length;
    }

    private static int timePrecision(int precision) {
        if (precision < 0) {
            throw invalidModifier("precision must not be negative");
        }
        return Math.min(precision, MAX_TIME_PRECISION);
    }

    private static SqlError invalidModifier(String message) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
    }
}

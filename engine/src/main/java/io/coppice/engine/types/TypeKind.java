package io.coppice.engine.types;

import java.util.List;

/// The built-in types, with PostgreSQL's oids and names. The constants' names are stored.
///
/// [SqlType#of(TypeKind)] gives each the class that knows its values.
public enum TypeKind {
    BOOL(16, 1000, "boolean", 1, Representation.BOOLEAN, TypeCategory.BOOLEAN),
    INT2(21, 1005, "smallint", 2, Representation.INTEGER, TypeCategory.NUMBER),
    INT4(23, 1007, "integer", 4, Representation.INTEGER, TypeCategory.NUMBER, "int"),
    INT8(20, 1016, "bigint", 8, Representation.INTEGER, TypeCategory.NUMBER),
    FLOAT4(700, 1021, "real", 4, Representation.FLOAT, TypeCategory.NUMBER),
    FLOAT8(701, 1022, "double precision", 8, Representation.FLOAT, TypeCategory.NUMBER, "float"),
    NUMERIC(
            1700,
            1231,
            "numeric",
            -1,
            Representation.NUMERIC,
            TypeCategory.NUMBER,
            "decimal",
            "dec",
            "number"),
    TEXT(25, 1009, "text", -1, Representation.BYTES, TypeCategory.STRING),
    VARCHAR(
            1043,
            1015,
            "character varying",
            -1,
            Representation.BYTES,
            TypeCategory.STRING,
            "char varying"),
    BPCHAR(1042, 1014, "character", -1, Representation.BYTES, TypeCategory.STRING),
    BYTEA(17, 1001, "bytea", -1, Representation.BYTES, TypeCategory.OTHER),
    BIT(1560, 1561, "bit", -1, Representation.BYTES, TypeCategory.BITS),
    VARBIT(1562, 1563, "bit varying", -1, Representation.BYTES, TypeCategory.BITS),
    DATE(1082, 1182, "date", 4, Representation.INTEGER, TypeCategory.TIME),
    TIME(1083, 1183, "time without time zone", 8, Representation.INTEGER, TypeCategory.TIME),
    /// See [ZonedTime].
    TIMETZ(1266, 1270, "time with time zone", 12, Representation.INTEGER, TypeCategory.TIME),
    TIMESTAMP(
            1114,
            1115,
            "timestamp without time zone",
            8,
            Representation.INTEGER,
            TypeCategory.TIME),
    TIMESTAMPTZ(
            1184, 1185, "timestamp with time zone", 8, Representation.INTEGER, TypeCategory.TIME),
    INTERVAL(1186, 1187, "interval", 16, Representation.OBJECT, TypeCategory.TIME_SPAN),
    UUID(2950, 2951, "uuid", 16, Representation.BYTES, TypeCategory.OTHER),
    /// See [Inet].
    INET(869, 1041, "inet", -1, Representation.BYTES, TypeCategory.NETWORK),
    CIDR(650, 651, "cidr", -1, Representation.BYTES, TypeCategory.NETWORK),
    /// The text of a [JsonPath].
    JSONPATH(4072, 4073, "jsonpath", -1, Representation.BYTES, TypeCategory.OTHER),
    /// JSON text, kept as it was written.
    JSON(114, 199, "json", -1, Representation.BYTES, TypeCategory.OTHER),
    JSONB(3802, 3807, "jsonb", -1, Representation.OBJECT, TypeCategory.OTHER, "variant"),
    /// The bytes of a [TsVector].
    TSVECTOR(3614, 3643, "tsvector", -1, Representation.BYTES, TypeCategory.OTHER),
    TSQUERY(3615, 3645, "tsquery", -1, Representation.OBJECT, TypeCategory.OTHER),
    REGCONFIG(3734, 3735, "regconfig", 4, Representation.INTEGER, TypeCategory.NUMBER),
    /// A count of cents.
    MONEY(790, 791, "money", 8, Representation.INTEGER, TypeCategory.OTHER),
    MACADDR(829, 1040, "macaddr", 6, Representation.BYTES, TypeCategory.OTHER),
    MACADDR8(774, 775, "macaddr8", 8, Representation.BYTES, TypeCategory.OTHER),
    /// See [RangeFamily].
    INT4RANGE(3904, 3905, "int4range", -1, Representation.OBJECT, TypeCategory.RANGE),
    INT8RANGE(3926, 3927, "int8range", -1, Representation.OBJECT, TypeCategory.RANGE),
    NUMRANGE(3906, 3907, "numrange", -1, Representation.OBJECT, TypeCategory.RANGE),
    TSRANGE(3908, 3909, "tsrange", -1, Representation.OBJECT, TypeCategory.RANGE),
    TSTZRANGE(3910, 3911, "tstzrange", -1, Representation.OBJECT, TypeCategory.RANGE),
    DATERANGE(3912, 3913, "daterange", -1, Representation.OBJECT, TypeCategory.RANGE),
    INT4MULTIRANGE(4451, 6150, "int4multirange", -1, Representation.OBJECT, TypeCategory.RANGE),
    INT8MULTIRANGE(4536, 6157, "int8multirange", -1, Representation.OBJECT, TypeCategory.RANGE),
    NUMMULTIRANGE(4532, 6151, "nummultirange", -1, Representation.OBJECT, TypeCategory.RANGE),
    TSMULTIRANGE(4533, 6152, "tsmultirange", -1, Representation.OBJECT, TypeCategory.RANGE),
    TSTZMULTIRANGE(4534, 6153, "tstzmultirange", -1, Representation.OBJECT, TypeCategory.RANGE),
    DATEMULTIRANGE(4535, 6155, "datemultirange", -1, Representation.OBJECT, TypeCategory.RANGE),
    /// A label of [SqlType#enumType], which has an oid of its own.
    ENUM(3500, 0, "anyenum", 4, Representation.OBJECT, TypeCategory.ENUM),
    /// This and the next are an [ExtensionType]'s, which has oids of its own.
    CITEXT(0, 0, "citext", -1, Representation.OBJECT, TypeCategory.STRING),
    HSTORE(0, 0, "hstore", -1, Representation.OBJECT, TypeCategory.OTHER),
    RECORD(2249, 2287, "record", -1, Representation.OBJECT, TypeCategory.COMPOSITE),
    NAME(19, 1003, "name", 64, Representation.BYTES, TypeCategory.STRING),
    /// The one-byte `"char"` of the system catalogs.
    CHAR(18, 1002, "\"char\"", 1, Representation.BYTES, TypeCategory.STRING),
    OID(26, 1028, "oid", 4, Representation.INTEGER, TypeCategory.NUMBER),
    REGCLASS(2205, 2210, "regclass", 4, Representation.INTEGER, TypeCategory.NUMBER),
    REGTYPE(2206, 2211, "regtype", 4, Representation.INTEGER, TypeCategory.NUMBER),
    REGPROC(24, 1008, "regproc", 4, Representation.INTEGER, TypeCategory.NUMBER),
    REGPROCEDURE(2202, 2207, "regprocedure", 4, Representation.INTEGER, TypeCategory.NUMBER),
    REGNAMESPACE(4089, 4090, "regnamespace", 4, Representation.INTEGER, TypeCategory.NUMBER),
    REGROLE(4096, 4097, "regrole", 4, Representation.INTEGER, TypeCategory.NUMBER),
    /// The name of the dictionary of `unaccent`, which is the only one that can be named.
    REGDICTIONARY(3769, 3770, "regdictionary", -1, Representation.BYTES, TypeCategory.OTHER),
    /// A cursor's name.
    REFCURSOR(1790, 2201, "refcursor", -1, Representation.BYTES, TypeCategory.OTHER),
    /// A transaction's number.
    XID8(5069, 271, "xid8", 8, Representation.INTEGER, TypeCategory.OTHER),
    TRIGGER(2279, 0, "trigger", 4, Representation.BYTES, TypeCategory.PSEUDO),
    VOID(2278, 0, "void", 4, Representation.BYTES, TypeCategory.PSEUDO),
    /// What the input function of a type takes.
    CSTRING(2275, 1263, "cstring", -2, Representation.BYTES, TypeCategory.PSEUDO),
    /// In a signature: any type, whatever the other arguments are.
    ANY(2276, 0, "\"any\"", 4, Representation.OBJECT, TypeCategory.PSEUDO),
    /// In a signature: any type, the same wherever it appears. `anyarray` is an array of it.
    ANYELEMENT(2283, 0, "anyelement", 4, Representation.OBJECT, TypeCategory.PSEUDO),
    /// In a signature: any type but an array.
    ANYNONARRAY(2776, 0, "anynonarray", 4, Representation.OBJECT, TypeCategory.PSEUDO),
    /// In a signature: the type that its arguments have in common. `anycompatiblearray` is an array of it.
    ANYCOMPATIBLE(5077, 0, "anycompatible", 4, Representation.OBJECT, TypeCategory.PSEUDO),
    /// In a signature: the same, if that is no array.
    ANYCOMPATIBLENONARRAY(
            5079, 0, "anycompatiblenonarray", 4, Representation.OBJECT, TypeCategory.PSEUDO),
    /// In a user's signature: the range of what `anyelement` stands for.
    ANYRANGE(3831, 0, "anyrange", -1, Representation.OBJECT, TypeCategory.PSEUDO),
    ANYMULTIRANGE(4537, 0, "anymultirange", -1, Representation.OBJECT, TypeCategory.PSEUDO),
    /// In a user's signature: the range of what `anycompatible` stands for.
    ANYCOMPATIBLERANGE(
            5080, 0, "anycompatiblerange", -1, Representation.OBJECT, TypeCategory.PSEUDO),
    ANYCOMPATIBLEMULTIRANGE(
            4538, 0, "anycompatiblemultirange", -1, Representation.OBJECT, TypeCategory.PSEUDO),
    /// An array of [SqlType#element], whose oid depends on the element.
    ARRAY(2277, 0, "anyarray", -1, Representation.OBJECT, TypeCategory.ARRAY),
    /// A quoted literal or NULL whose type is not yet known.
    UNKNOWN(705, 0, "unknown", -1, Representation.BYTES, TypeCategory.UNKNOWN);

    private final int oid;
    private final int arrayOid;
    private final String displayName;
    private final int widthBytes;
    private final Representation representation;
    private final TypeCategory category;

    @SuppressWarnings("ImmutableEnumChecker") // It is a List.of.
    private final List<String> aliases;

    TypeKind(
            int oid,
            int arrayOid,
            String displayName,
            int widthBytes,
            Representation representation,
            TypeCategory category,
            String... aliases) {
        this.arrayOid = arrayOid;
        this.category = category;
        this.aliases = List.of(aliases);
        this.oid = oid;
        this.displayName = displayName;
        this.widthBytes = widthBytes;
        this.representation = representation;
    }

    public int oid() {
        return oid;
    }

    public String displayName() {
        return displayName;
    }

    /// The size of a value in PostgreSQL, or -1 where it varies.
    public int widthBytes() {
        return widthBytes;
    }

    public Representation representation() {
        return representation;
    }

    int arrayOid() {
        return arrayOid;
    }

    TypeCategory category() {
        return category;
    }

    /// Further names that SQL text may use.
    List<String> aliases() {
        return aliases;
    }
}

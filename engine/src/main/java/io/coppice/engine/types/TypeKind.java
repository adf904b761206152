package io.coppice.engine.types;

/// The built-in types, with PostgreSQL's oids and names. The constants' names are stored.
public enum TypeKind {
    BOOL(16, "boolean", 1, Representation.BOOLEAN),
    INT2(21, "smallint", 2, Representation.INTEGER),
    INT4(23, "integer", 4, Representation.INTEGER),
    INT8(20, "bigint", 8, Representation.INTEGER),
    FLOAT4(700, "real", 4, Representation.FLOAT),
    FLOAT8(701, "double precision", 8, Representation.FLOAT),
    NUMERIC(1700, "numeric", -1, Representation.NUMERIC),
    TEXT(25, "text", -1, Representation.BYTES),
    VARCHAR(1043, "character varying", -1, Representation.BYTES),
    BPCHAR(1042, "character", -1, Representation.BYTES),
    BYTEA(17, "bytea", -1, Representation.BYTES),
    DATE(1082, "date", 4, Representation.INTEGER),
    TIME(1083, "time without time zone", 8, Representation.INTEGER),
    /// See [ZonedTime].
    TIMETZ(1266, "time with time zone", 12, Representation.INTEGER),
    TIMESTAMP(1114, "timestamp without time zone", 8, Representation.INTEGER),
    TIMESTAMPTZ(1184, "timestamp with time zone", 8, Representation.INTEGER),
    INTERVAL(1186, "interval", 16, Representation.OBJECT),
    UUID(2950, "uuid", 16, Representation.BYTES),
    /// See [Inet].
    INET(869, "inet", -1, Representation.BYTES),
    CIDR(650, "cidr", -1, Representation.BYTES),
    /// The text of a [JsonPath].
    JSONPATH(4072, "jsonpath", -1, Representation.BYTES),
    /// JSON text, kept as it was written.
    JSON(114, "json", -1, Representation.BYTES),
    JSONB(3802, "jsonb", -1, Representation.OBJECT),
    /// A label of [SqlType#enumType], which has an oid of its own.
    ENUM(3500, "anyenum", 4, Representation.OBJECT),
    RECORD(2249, "record", -1, Representation.OBJECT),
    NAME(19, "name", 64, Representation.BYTES),
    /// The one-byte `"char"` of the system catalogs.
    CHAR(18, "\"char\"", 1, Representation.BYTES),
    OID(26, "oid", 4, Representation.INTEGER),
    REGCLASS(2205, "regclass", 4, Representation.INTEGER),
    REGTYPE(2206, "regtype", 4, Representation.INTEGER),
    REGPROC(24, "regproc", 4, Representation.INTEGER),
    REGNAMESPACE(4089, "regnamespace", 4, Representation.INTEGER),
    VOID(2278, "void", 4, Representation.BYTES),
    /// In a signature: any type, whatever the other arguments are.
    ANY(2276, "\"any\"", 4, Representation.OBJECT),
    /// In a signature: any type, the same wherever it appears. `anyarray` is an array of it.
    ANYELEMENT(2283, "anyelement", 4, Representation.OBJECT),
    /// In a signature: any type but an array.
    ANYNONARRAY(2776, "anynonarray", 4, Representation.OBJECT),
    /// An array of [SqlType#element], whose oid depends on the element.
    ARRAY(2277, "anyarray", -1, Representation.OBJECT),
    /// A quoted literal or NULL whose type is not yet known.
    UNKNOWN(705, "unknown", -1, Representation.BYTES);

    private final int oid;
    private final String displayName;
    private final int widthBytes;
    private final Representation representation;

    TypeKind(int oid, String displayName, int widthBytes, Representation representation) {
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
}

package io.coppice.engine.types;

import org.jspecify.annotations.Nullable;
/// A type with its modifier (PostgreSQL's `atttypmod`, or -1) and, for an array, its element type.
public record SqlType(TypeKind kind, int modifier, @Nullable SqlType element) {
    public static final SqlType BOOL = of(TypeKind.BOOL);
    public static final SqlType INT2 = of(TypeKind.INT2);
    public static final SqlType INT4 = of(TypeKind.INT4);
    public static final SqlType INT8 = of(TypeKind.INT8);
    public static final SqlType FLOAT4 = of(TypeKind.FLOAT4);
    public static final SqlType FLOAT8 = of(TypeKind.FLOAT8);
    public static final SqlType NUMERIC = of(TypeKind.NUMERIC);
    public static final SqlType TEXT = of(TypeKind.TEXT);
    public static final SqlType VARCHAR = of(TypeKind.VARCHAR);
    public static final SqlType BPCHAR = of(TypeKind.BPCHAR);
    public static final SqlType BYTEA = of(TypeKind.BYTEA);
    public static final SqlType DATE = of(TypeKind.DATE);
    public static final SqlType TIME = of(TypeKind.TIME);
    public static final SqlType TIMESTAMP = of(TypeKind.TIMESTAMP);
    public static final SqlType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
    public static final SqlType INTERVAL = of(TypeKind.INTERVAL);
    public static final SqlType UNKNOWN = of(TypeKind.UNKNOWN);

    public static SqlType of(TypeKind kind) {
        return new SqlType(kind, -1, null);
    }

    public static SqlType arrayOf(SqlType element) {
        return new SqlType(TypeKind.ARRAY, -1, element);
    }

    public Representation representation() {
        return kind.representation();
    }
}

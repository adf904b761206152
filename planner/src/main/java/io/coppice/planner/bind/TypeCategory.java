package io.coppice.planner.bind;

import io.coppice.engine.types.SqlType;

/// The families of types within which PostgreSQL looks for a common one.
enum TypeCategory {
    BOOLEAN,
    NUMBER,
    STRING,
    TIME,
    TIME_SPAN,
    NETWORK,
    ARRAY,
    ENUM,
    OTHER,
    PSEUDO,
    UNKNOWN;

    static TypeCategory of(SqlType type) {
        return type.polymorphic()
                ? PSEUDO
                : switch (type.kind()) {
                    case BOOL -> BOOLEAN;
                    case INT2,
                            INT4,
                            INT8,
                            FLOAT4,
                            FLOAT8,
                            NUMERIC,
                            OID,
                            REGCLASS,
                            REGTYPE,
                            REGPROC,
                            REGNAMESPACE ->
                            NUMBER;
                    case TEXT, VARCHAR, BPCHAR, NAME, CHAR -> STRING;
                    case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> TIME;
                    case INTERVAL -> TIME_SPAN;
                    case INET, CIDR -> NETWORK;
                    case ARRAY -> ARRAY;
                    case ENUM -> ENUM;
                    case UNKNOWN -> UNKNOWN;
                    default -> OTHER;
                };
    }

    /// That of a type, or of its elements.
    static TypeCategory ofScalar(SqlType type) {
        return of(type.element() == null ? type : type.elementType());
    }

    static boolean isPreferred(SqlType type) {
        return switch (type.kind()) {
            case BOOL, FLOAT8, OID, TEXT, TIMESTAMPTZ, INTERVAL, INET -> true;
            default -> false;
        };
    }
}

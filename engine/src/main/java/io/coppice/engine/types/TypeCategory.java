package io.coppice.engine.types;

/// The families of types within which PostgreSQL looks for a common one.
public enum TypeCategory {
    BOOLEAN('B'),
    NUMBER('N'),
    STRING('S'),
    TIME('D'),
    TIME_SPAN('T'),
    NETWORK('I'),
    BITS('V'),
    RANGE('R'),
    ARRAY('A'),
    ENUM('E'),
    COMPOSITE('C'),
    OTHER('U'),
    PSEUDO('P'),
    UNKNOWN('X');

    private final char code;

    TypeCategory(char code) {
        this.code = code;
    }

    /// As `pg_type.typcategory` has it.
    public char code() {
        return code;
    }

    public static TypeCategory of(SqlType type) {
        return type.polymorphic() ? PSEUDO : type.kind().category();
    }

    /// That of a type, or of its elements.
    public static TypeCategory ofScalar(SqlType type) {
        return of(type.scalar());
    }

    public static boolean isPreferred(SqlType type) {
        return switch (type.kind()) {
            case BOOL, FLOAT8, OID, TEXT, TIMESTAMPTZ, INTERVAL, INET, VARBIT -> true;
            default -> false;
        };
    }
}

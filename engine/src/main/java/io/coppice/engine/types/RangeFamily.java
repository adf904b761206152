package io.coppice.engine.types;

/// The built-in range types, each with the type of its bounds and its multirange.
public enum RangeFamily {
    INT4(TypeKind.INT4, TypeKind.INT4RANGE, TypeKind.INT4MULTIRANGE),
    NUMERIC(TypeKind.NUMERIC, TypeKind.NUMRANGE, TypeKind.NUMMULTIRANGE),
    TIMESTAMP(TypeKind.TIMESTAMP, TypeKind.TSRANGE, TypeKind.TSMULTIRANGE),
    TIMESTAMPTZ(TypeKind.TIMESTAMPTZ, TypeKind.TSTZRANGE, TypeKind.TSTZMULTIRANGE),
    DATE(TypeKind.DATE, TypeKind.DATERANGE, TypeKind.DATEMULTIRANGE),
    INT8(TypeKind.INT8, TypeKind.INT8RANGE, TypeKind.INT8MULTIRANGE);

    private final TypeKind subtype;
    private final TypeKind range;
    private final TypeKind multirange;

    RangeFamily(TypeKind subtype, TypeKind range, TypeKind multirange) {
        this.subtype = subtype;
        this.range = range;
        this.multirange = multirange;
    }

    /// Whether it is a polymorphic range or multirange.
    public static boolean isPlaceholder(SqlType type) {
        return switch (type.kind()) {
            case ANYRANGE, ANYMULTIRANGE, ANYCOMPATIBLERANGE, ANYCOMPATIBLEMULTIRANGE -> true;
            default -> false;
        };
    }

    /// What a polymorphic range or multirange stands for in this family.
    public TypeKind standingFor(SqlType placeholder) {
        TypeKind kind = placeholder.kind();
        return kind == TypeKind.ANYRANGE || kind == TypeKind.ANYCOMPATIBLERANGE
                ? range
                : multirange;
    }

    public TypeKind subtype() {
        return subtype;
    }

    public TypeKind range() {
        return range;
    }

    public TypeKind multirange() {
        return multirange;
    }
}

package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.stored.Stored;
import org.jspecify.annotations.Nullable;

/// A type with its modifier (PostgreSQL's `atttypmod`, or -1), the element type of an array, and the
/// labels of an enum.
@Stored(fields = "kind modifier element enumType")
public record SqlType(
        TypeKind kind, int modifier, @Nullable SqlType element, @Nullable EnumType enumType) {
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
    public static final SqlType UUID = of(TypeKind.UUID);
    public static final SqlType JSON = of(TypeKind.JSON);
    public static final SqlType JSONB = of(TypeKind.JSONB);
    public static final SqlType RECORD = of(TypeKind.RECORD);
    public static final SqlType NAME = of(TypeKind.NAME);
    public static final SqlType CHAR = of(TypeKind.CHAR);
    public static final SqlType OID = of(TypeKind.OID);
    public static final SqlType REGCLASS = of(TypeKind.REGCLASS);
    public static final SqlType VOID = of(TypeKind.VOID);
    public static final SqlType UNKNOWN = of(TypeKind.UNKNOWN);

    /// The catalogs' arrays that count from zero and are written with blanks. Only they have a modifier of their own.
    public static final SqlType INT2_VECTOR = new SqlType(TypeKind.ARRAY, 0, INT2);

    public static final SqlType OID_VECTOR = new SqlType(TypeKind.ARRAY, 0, OID);

    /// What PostgreSQL adds to the length or precision in a modifier.
    private static final int MODIFIER_OFFSET = 4;

    private static final int SCALE_BITS = 11;

    public SqlType(TypeKind kind, int modifier, @Nullable SqlType element) {
        this(kind, modifier, element, null);
    }

    public static SqlType of(TypeKind kind) {
        return new SqlType(kind, -1, null, null);
    }

    public static SqlType of(EnumType enumType) {
        return new SqlType(TypeKind.ENUM, -1, null, enumType);
    }

    public static SqlType arrayOf(SqlType element) {
        return new SqlType(TypeKind.ARRAY, -1, element, null);
    }

    public static SqlType numeric(int precision, int scale) {
        return NUMERIC.withModifier(
                (precision << 16 | (scale & ((1 << SCALE_BITS) - 1))) + MODIFIER_OFFSET);
    }

    public static SqlType varchar(int length) {
        return VARCHAR.withModifier(length + MODIFIER_OFFSET);
    }

    public static SqlType bpchar(int length) {
        return BPCHAR.withModifier(length + MODIFIER_OFFSET);
    }

    public Representation representation() {
        return kind.representation();
    }

    /// An array's modifier is its element's.
    public SqlType withModifier(int newModifier) {
        return element != null
                ? arrayOf(element.withModifier(newModifier))
                : new SqlType(kind, newModifier, null, enumType);
    }

    public SqlType withoutModifier() {
        return withModifier(-1);
    }

    public boolean hasModifier() {
        return element != null ? element.hasModifier() : modifier >= 0;
    }

    /// The declared precision of a `numeric` that has a modifier.
    public int precision() {
        return (modifier - MODIFIER_OFFSET) >> 16;
    }

    /// The declared scale of a `numeric` that has a modifier. It may be negative.
    public int scale() {
        return (modifier - MODIFIER_OFFSET)
                << (Integer.SIZE - SCALE_BITS)
                >> (Integer.SIZE - SCALE_BITS);
    }

    /// The declared length of a `varchar` or `char` that has a modifier.
    public int length() {
        return modifier - MODIFIER_OFFSET;
    }

    /// The element type of what is known to be an array type.
    public SqlType elementType() {
        return requireNonNull(element);
    }

    public boolean isVector() {
        return element != null && modifier == 0;
    }

    public int oid() {
        if (isVector()) {
            return equals(INT2_VECTOR) ? 22 : 30;
        }
        if (element != null) {
            return TypeNames.arrayOid(element);
        }
        return enumType != null ? enumType.oid() : kind.oid();
    }

    /// Whether this stands in a signature for a type that each call decides.
    public boolean polymorphic() {
        return switch (kind) {
            case ANY, ANYELEMENT, ANYNONARRAY -> true;
            case ENUM -> enumType == null;
            case ARRAY -> elementType().polymorphic();
            default -> false;
        };
    }

    /// The name that error messages use: `character varying`.
    public String displayName() {
        return TypeNames.format(withoutModifier());
    }

    /// The name with its modifier: `character varying(10)`.
    @Override
    public String toString() {
        return TypeNames.format(this);
    }
}

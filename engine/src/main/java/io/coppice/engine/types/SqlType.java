package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A type with its modifier. It owns what there is to know of its values: their text and binary forms, their order,
/// their hash and their bytes in an index key. Values are boxed as the type's [Representation] says.
///
/// A domain has its base type's kind, modifier and element, so only code that names or converts types need tell
/// the two apart. Those three are fields, which loops over a batch may read for each row.
// Only this class makes the members that its constants are of.
@SuppressWarnings("ClassInitializationDeadlock")
public abstract sealed class SqlType
        permits BuiltInType, ArrayType, EnumeratedType, DomainType, CompositeType, ExtensionType {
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
    public static final SqlType INT2_VECTOR = new ArrayType(INT2, ArrayType.VECTOR);

    public static final SqlType OID_VECTOR = new ArrayType(OID, ArrayType.VECTOR);

    /// What PostgreSQL adds to the length or precision in a modifier.
    private static final int MODIFIER_OFFSET = 4;

    private static final int SCALE_BITS = 11;

    private final TypeKind kind;
    private final int modifier;
    private final @Nullable SqlType element;

    SqlType(TypeKind kind, int modifier, @Nullable SqlType element) {
        this.kind = kind;
        this.modifier = modifier;
        this.element = element;
    }

    public static SqlType of(TypeKind kind) {
        return of(kind, -1);
    }

    static SqlType of(TypeKind kind, int modifier) {
        return switch (kind) {
            case BOOL -> new BooleanType();
            case INT2,
                    INT4,
                    INT8,
                    OID,
                    REGCLASS,
                    REGTYPE,
                    REGPROC,
                    REGPROCEDURE,
                    REGNAMESPACE,
                    REGROLE,
                    XID8 ->
                    new IntegerType(kind);
            case FLOAT4, FLOAT8 -> new FloatType(kind);
            case NUMERIC -> new NumericType(modifier);
            case TEXT,
                    VARCHAR,
                    BPCHAR,
                    NAME,
                    CHAR,
                    VOID,
                    TRIGGER,
                    CSTRING,
                    REFCURSOR,
                    REGDICTIONARY,
                    UNKNOWN ->
                    new StringType(kind, modifier);
            case BYTEA -> new ByteaType();
            case BIT, VARBIT -> new BitType(kind, modifier);
            case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ -> new DateTimeType(kind, modifier);
            case INTERVAL -> new IntervalType(modifier);
            case UUID -> new UuidType();
            case INET, CIDR -> new NetworkType(kind);
            case JSON, JSONB, JSONPATH -> new JsonType(kind);
            case TSVECTOR -> new TsVectorType();
            case TSQUERY -> new TsQueryType();
            case REGCONFIG -> new RegconfigType();
            case MONEY -> new MoneyType();
            case MACADDR, MACADDR8 -> new MacAddressType(kind);
            case INT4RANGE -> new RangeType(RangeFamily.INT4);
            case INT8RANGE -> new RangeType(RangeFamily.INT8);
            case NUMRANGE -> new RangeType(RangeFamily.NUMERIC);
            case TSRANGE -> new RangeType(RangeFamily.TIMESTAMP);
            case TSTZRANGE -> new RangeType(RangeFamily.TIMESTAMPTZ);
            case DATERANGE -> new RangeType(RangeFamily.DATE);
            case INT4MULTIRANGE -> new MultirangeType(RangeFamily.INT4);
            case INT8MULTIRANGE -> new MultirangeType(RangeFamily.INT8);
            case NUMMULTIRANGE -> new MultirangeType(RangeFamily.NUMERIC);
            case TSMULTIRANGE -> new MultirangeType(RangeFamily.TIMESTAMP);
            case TSTZMULTIRANGE -> new MultirangeType(RangeFamily.TIMESTAMPTZ);
            case DATEMULTIRANGE -> new MultirangeType(RangeFamily.DATE);
            case RECORD -> new RecordType();
            case CITEXT, HSTORE -> ExtensionType.declared(kind);
            case ANY,
                    ANYELEMENT,
                    ANYNONARRAY,
                    ANYCOMPATIBLE,
                    ANYCOMPATIBLENONARRAY,
                    ANYRANGE,
                    ANYMULTIRANGE,
                    ANYCOMPATIBLERANGE,
                    ANYCOMPATIBLEMULTIRANGE,
                    ENUM,
                    ARRAY ->
                    new PolymorphicType(kind);
        };
    }

    public static SqlType of(EnumType enumType) {
        return new EnumeratedType(enumType);
    }

    public static SqlType arrayOf(SqlType element) {
        return new ArrayType(element, -1);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static SqlType restore(StoredType stored) {
        return stored.type();
    }

    @JsonValue
    abstract StoredType stored();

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

    public final TypeKind kind() {
        return kind;
    }

    public final Representation representation() {
        return kind.representation();
    }

    /// PostgreSQL's `atttypmod`, or -1.
    public final int modifier() {
        return modifier;
    }

    /// An array's modifier is its element's.
    public final boolean hasModifier() {
        return element != null ? element.hasModifier() : modifier >= 0;
    }

    /// The declared precision of a `numeric` that has a modifier.
    public final int precision() {
        return (modifier - MODIFIER_OFFSET) >> 16;
    }

    /// The declared scale of a `numeric` that has a modifier. It may be negative.
    public final int scale() {
        return (modifier - MODIFIER_OFFSET)
                << (Integer.SIZE - SCALE_BITS)
                >> (Integer.SIZE - SCALE_BITS);
    }

    /// The declared length of a string or a bit string that has a modifier.
    public final int length() {
        return this instanceof BitType ? modifier : modifier - MODIFIER_OFFSET;
    }

    /// The element type of what is known to be an array type.
    public final SqlType elementType() {
        return requireNonNull(element);
    }

    /// The element type of an array.
    public final @Nullable SqlType element() {
        return element;
    }

    /// The element type of an array, or else this type.
    public final SqlType scalar() {
        return element != null ? element : this;
    }

    public final boolean isVector() {
        return element != null && modifier == ArrayType.VECTOR;
    }

    /// The labels of an enum.
    public @Nullable EnumType enumType() {
        return null;
    }

    /// The type under all domains. Any other type is its own.
    public SqlType base() {
        return this;
    }

    /// The types that this one is made of, one level down.
    public List<SqlType> parts() {
        return List.of();
    }

    /// This type with `change` applied to each of its [#parts].
    public SqlType mapParts(UnaryOperator<SqlType> change) {
        return this;
    }

    /// Whether this type, or a part of it at any depth, passes `test`.
    public final boolean contains(Predicate<SqlType> test) {
        if (test.test(this)) {
            return true;
        }
        for (SqlType part : parts()) {
            if (part.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /// A type that takes no modifier stays as it is.
    public SqlType withModifier(int newModifier) {
        return this;
    }

    /// The type as functions and operators are chosen for it: a domain's is its base type's.
    public SqlType withoutModifier() {
        return withModifier(-1);
    }

    /// Applies the numbers written after a type's name, as in `numeric(15, 2)`. There is at least one.
    public SqlType withModifiers(List<Integer> written) {
        throw SqlError.of(
                SqlState.SYNTAX_ERROR,
                "type modifier is not allowed for type \"%s\"",
                internalName());
    }

    public abstract int oid();

    /// For a user's type, the oid of the catalog's entry that defines it.
    public long entry() {
        return oid();
    }

    /// The oid of arrays of this type, or 0.
    public abstract int arrayOid();

    /// The name in `pg_type`: `int4`, `_text`.
    public abstract String internalName();

    /// Whether it is one that a user has named, and so has a place in a schema.
    public boolean isUserDefined() {
        return false;
    }

    /// The user's type that this is, or is an array of.
    public final @Nullable SqlType userType() {
        if (isUserDefined()) {
            return this;
        }
        return element != null && element.isUserDefined() ? element : null;
    }

    /// Whether it is a domain or has one in it, so that its values must be checked.
    public final boolean hasDomain() {
        return contains(DomainType.class::isInstance);
    }

    /// The name that error messages use: `character varying`.
    public String displayName() {
        return withoutModifier().toString();
    }

    /// Whether this stands in a signature for a type that each call decides.
    public boolean polymorphic() {
        return false;
    }

    /// Reads valid UTF-8 and applies the modifier. The result may share the bytes of `text`.
    public final Object parse(Bytes text, TextContext context) {
        return fit(read(text, context));
    }

    public final Object parse(String text, TextContext context) {
        return parse(Bytes.of(text), context);
    }

    /// Reads the text form, without the modifier.
    abstract Object read(Bytes text, TextContext context);

    /// The text form.
    public String toText(Object value, TextContext context) {
        return value.toString();
    }

    /// The text form as UTF-8.
    public Bytes format(Object value, TextContext context) {
        return Bytes.of(toText(value, context));
    }

    /// Its name with no limit on the length, if the usual name alone would mean a length of one.
    public final @Nullable String nameWithoutLength() {
        return equals(BPCHAR) ? "bpchar" : equals(of(TypeKind.BIT)) ? "\"bit\"" : null;
    }

    /// Whether it is an oid that is written as a name.
    public boolean namesObject() {
        return false;
    }

    /// Whether the text form involves the catalog, the time zone, or words such as `today`.
    public boolean textDependsOnSession() {
        return parts().stream().anyMatch(SqlType::textDependsOnSession);
    }

    /// PostgreSQL's binary form. Storage and messages use it for values that are objects.
    public abstract byte[] encode(Object value);

    /// Decodes bytes that may come from a client. The modifier is not applied.
    public final Object decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            Object value = receive(in);
            if (in.hasRemaining()) {
                throw BinaryFormat.malformed(this);
            }
            return value;
        } catch (BufferUnderflowException e) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "insufficient data left in message");
        }
    }

    /// Reads the binary form, which is all that `in` has left.
    abstract Object receive(ByteBuffer in);

    /// Makes a value fit the modifier, as an assignment does: a string that is too long is an error.
    public Object fit(Object value) {
        return value;
    }

    /// Whether its values have an equality and an order.
    public boolean isComparable() {
        return true;
    }

    @SuppressWarnings("unchecked") // Every boxed class is comparable to itself.
    public int compare(Object left, Object right) {
        return ((Comparable<Object>) left).compareTo(right);
    }

    /// Whether a query could tell equal values apart, as it can 1.0 and 1.00, or 0 and -0.
    public boolean hasEqualForms() {
        return parts().stream().anyMatch(SqlType::hasEqualForms);
    }

    /// The hash that places a value on a shard and in a bloom filter. See [Hashes].
    public long hash(Object value) {
        return switch (value) {
            case Long integer -> Hashes.ofLong(integer);
            case Bytes bytes -> Hashes.ofBytes(bytes);
            default -> Hashes.ofLong(value.hashCode());
        };
    }

    /// Writes bytes whose unsigned order is that of [#compare], for a type that [#isComparable]. Equal values
    /// give the same bytes, and no value's are a prefix of another's. They are a stored format.
    public void writeKey(Object value, KeyBuilder key) {
        switch (value) {
            case Long integer -> key.putLong(integer);
            case Bytes bytes -> key.putString(bytes);
            case SqlArray array -> CompositeKeys.write(array, key);
            case SqlRow row -> CompositeKeys.write(row, key);
            case Jsonb document -> CompositeKeys.write(document, key);
            default -> throw new IllegalArgumentException("no key for type " + this);
        }
    }

    /// The name with its modifier, as `format_type` writes it: `character varying(10)`.
    @Override
    public abstract String toString();
}

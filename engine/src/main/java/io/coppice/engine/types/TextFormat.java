package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/// PostgreSQL's text form of each type.
public final class TextFormat {
    private static final Bytes TRUE = Bytes.of("t");
    private static final Bytes FALSE = Bytes.of("f");

    private TextFormat() {}

    /// Reads valid UTF-8 and applies the type's modifier. The result may share the bytes of `text`.
    public static Object parse(SqlType type, Bytes text, TimeContext context) {
        return Modifiers.apply(type, read(type, text, context));
    }

    public static Object parse(SqlType type, String text, TimeContext context) {
        return parse(type, Bytes.of(text), context);
    }

    /// Reads a type whose representation is [Representation#INTEGER], without boxing or the modifier.
    public static long parseLong(TypeKind kind, Bytes text, TimeContext context) {
        return switch (kind) {
            case DATE -> DateTimeReader.date(text, context);
            case TIME -> DateTimeReader.time(text, context);
            case TIMETZ ->
                    new DateTimeFields(text.toString(), kind.displayName(), context)
                            .zonedTime()
                            .pack();
            case TIMESTAMP -> DateTimeReader.timestamp(text, context);
            case TIMESTAMPTZ -> DateTimeReader.instant(text, context);
            default -> NumberText.parseInteger(kind, text.array(), text.start(), text.end());
        };
    }

    private static Object read(SqlType type, Bytes text, TimeContext context) {
        return switch (type.kind()) {
            case BOOL ->
                    parseBoolean(text.toString())
                            .orElseThrow(() -> NumberText.invalid(TypeKind.BOOL, text.toString()));
            case INT2,
                    INT4,
                    INT8,
                    OID,
                    REGCLASS,
                    REGTYPE,
                    REGPROC,
                    REGNAMESPACE,
                    DATE,
                    TIME,
                    TIMETZ,
                    TIMESTAMP,
                    TIMESTAMPTZ ->
                    Long.valueOf(parseLong(type.kind(), text, context));
            case FLOAT4, FLOAT8 ->
                    Double.valueOf(NumberText.parseFloat(type.kind(), text.toString()));
            case NUMERIC -> NumberText.parseNumeric(text);
            case TEXT, VARCHAR, BPCHAR, UNKNOWN -> text;
            case NAME -> Modifiers.cutToName(text);
            case CHAR ->
                    new Bytes(
                            text.array(),
                            text.start(),
                            Utf8.advance(text.array(), text.start(), text.end(), 1));
            case VOID -> Bytes.EMPTY;
            case BYTEA -> BinaryText.parseBytea(text);
            case UUID -> BinaryText.parseUuid(text.toString());
            case INTERVAL ->
                    IntervalReader.read(text.toString(), IntervalFields.of(type.modifier()));
            case INET, CIDR -> Inet.parse(type.kind(), text.toString()).pack();
            case JSONPATH -> Bytes.of(JsonPath.parse(text).toString());
            case JSON -> JsonReader.validate(text);
            case JSONB -> JsonReader.parse(text);
            case ENUM -> requireNonNull(type.enumType()).valueOf(text.toString());
            case ARRAY -> ArrayReader.read(type.elementType(), text.toString(), context);
            case RECORD, ANY, ANYELEMENT, ANYNONARRAY ->
                    throw SqlError.unsupported("input of type %s", type.displayName());
        };
    }

    /// Accepts any unambiguous prefix of `true`, `false`, `yes`, `no`, `on` and `off`, and 1 or 0.
    public static Optional<Boolean> parseBoolean(String text) {
        return switch (text.trim().toLowerCase(Locale.ROOT)) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> Optional.of(true);
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" ->
                    Optional.of(false);
            default -> Optional.empty();
        };
    }

    public static Bytes format(SqlType type, Object value, ZoneId zone) {
        return switch (type.kind()) {
            case BOOL -> (Boolean) value ? TRUE : FALSE;
            case TEXT, VARCHAR, BPCHAR, NAME, CHAR, JSON, VOID, UNKNOWN -> (Bytes) value;
            default -> Bytes.of(toString(type, value, zone));
        };
    }

    public static String toString(SqlType type, Object value, ZoneId zone) {
        return switch (type.kind()) {
            case BOOL -> (Boolean) value ? "t" : "f";
            case FLOAT4, FLOAT8 -> NumberText.formatFloat(type.kind(), (Double) value);
            case BYTEA -> "\\x" + BinaryText.hex((Bytes) value);
            case UUID -> BinaryText.formatUuid((Bytes) value);
            case DATE -> DateTimeWriter.date((Long) value);
            case TIME -> DateTimeWriter.time((Long) value);
            case TIMETZ -> ZonedTime.unpack((Long) value).toString();
            case INET -> Inet.unpack((Bytes) value).abbreviated();
            case CIDR -> Inet.unpack((Bytes) value).toString();
            case TIMESTAMP -> DateTimeWriter.timestamp((Long) value);
            case TIMESTAMPTZ -> DateTimeWriter.instant((Long) value, zone);
            case INTERVAL -> DateTimeWriter.interval((Interval) value);
            case ENUM -> ((EnumValue) value).label();
            case ARRAY ->
                    type.isVector()
                            ? ((SqlArray) value)
                                    .elements().stream()
                                            .map(String::valueOf)
                                            .collect(Collectors.joining(" "))
                            : CompositeWriter.array((SqlArray) value, zone);
            case RECORD -> CompositeWriter.row((SqlRow) value, zone);
            default -> value.toString();
        };
    }
}

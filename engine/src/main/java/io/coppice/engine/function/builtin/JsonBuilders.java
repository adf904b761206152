package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Accumulator;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlAggregate;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.DateStyle;
import io.coppice.engine.types.DateTimeWriter;
import io.coppice.engine.types.Hstore;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.JsonWriter;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes JSON from SQL values. All of it is written as text first, spaced as PostgreSQL spaces `json`.
public final class JsonBuilders {
    private JsonBuilders() {}

    @SqlFunction(value = "to_json(anyelement) json", volatility = STABLE)
    @SqlFunction(value = "to_jsonb(anyelement) jsonb", volatility = STABLE)
    @SqlFunction(value = "row_to_json(record) json", volatility = STABLE)
    @SqlFunction(value = "array_to_json(anyarray) json", volatility = STABLE)
    public static Object convert(CallSite site, Object value) {
        return finish(site, text(site.argumentType(0), value, site.textContext()));
    }

    /// If `pretty`, each member of the outermost value starts a line.
    @SqlFunction(value = "row_to_json(record, bool) json", volatility = STABLE)
    @SqlFunction(value = "array_to_json(anyarray, bool) json", volatility = STABLE)
    public static String convert(CallSite site, Object value, boolean pretty) {
        String text = text(site.argumentType(0), value, site.textContext());
        return JsonReader.members(Bytes.of(text)).stream()
                .map(
                        member ->
                                (member.key() == null ? "" : JsonWriter.quote(member.key()) + ":")
                                        + member.text())
                .collect(
                        Collectors.joining(
                                pretty ? ",\n " : ",",
                                text.substring(0, 1),
                                text.substring(text.length() - 1)));
    }

    @SqlFunction("json_build_array() json")
    @SqlFunction("jsonb_build_array() jsonb")
    public static Object emptyArray(CallSite site) {
        return finish(site, "[]");
    }

    @SqlFunction("json_build_object() json")
    @SqlFunction("jsonb_build_object() jsonb")
    public static Object emptyObject(CallSite site) {
        return finish(site, "{}");
    }

    @SqlFunction(value = "json_build_array(variadic any) json", strict = false, volatility = STABLE)
    @SqlFunction(
            value = "jsonb_build_array(variadic any) jsonb",
            strict = false,
            volatility = STABLE)
    public static Object array(CallSite site, @Nullable Object[] values) {
        return finish(
                site,
                IntStream.range(0, values.length)
                        .mapToObj(i -> text(site.argumentType(i), values[i], site.textContext()))
                        .collect(Collectors.joining(", ", "[", "]")));
    }

    @SqlFunction(
            value = "json_build_object(variadic any) json",
            strict = false,
            volatility = STABLE)
    @SqlFunction(
            value = "jsonb_build_object(variadic any) jsonb",
            strict = false,
            volatility = STABLE)
    public static Object object(CallSite site, @Nullable Object[] values) {
        if (values.length % 2 != 0) {
            throw Errors.invalidArgument("argument list must have even number of elements");
        }
        return finish(
                site,
                IntStream.range(0, values.length / 2)
                        .mapToObj(pair -> field(site, values, 2 * pair))
                        .collect(Collectors.joining(", ", "{", "}")));
    }

    @SqlFunction("json_object(text[]) json")
    @SqlFunction("jsonb_object(text[]) jsonb")
    public static Object objectOfPairs(CallSite site, SqlArray pairs) {
        if (pairs.dimensions().size() > 2) {
            throw ArrayFunctions.badSubscript("wrong number of array subscripts");
        }
        if (pairs.dimensions().size() == 2 && pairs.dimensions().getLast().length() != 2) {
            throw ArrayFunctions.badSubscript("array must have two columns");
        }
        if (pairs.elements().size() % 2 != 0) {
            throw ArrayFunctions.badSubscript("array must have even number of elements");
        }
        return object(
                new CallSite(
                        Collections.nCopies(pairs.elements().size(), SqlType.TEXT),
                        site.resultType(),
                        site.environment()),
                pairs.elements().toArray());
    }

    @SqlFunction("json_object(text[], text[]) json")
    @SqlFunction("jsonb_object(text[], text[]) jsonb")
    public static Object objectOfKeys(CallSite site, SqlArray keys, SqlArray values) {
        if (keys.dimensions().size() > 1
                || keys.dimensions().size() != values.dimensions().size()) {
            throw ArrayFunctions.badSubscript("wrong number of array subscripts");
        }
        if (keys.elements().size() != values.elements().size()) {
            throw ArrayFunctions.badSubscript("mismatched array dimensions");
        }
        return objectOfPairs(
                site,
                SqlArray.of(
                        SqlType.TEXT,
                        IntStream.range(0, 2 * keys.elements().size())
                                .mapToObj(i -> (i % 2 == 0 ? keys : values).elements().get(i / 2))
                                .toList()));
    }

    @SqlAggregate(value = "json_agg(anyelement) json", strict = false)
    @SqlAggregate(value = "jsonb_agg(anyelement) jsonb", strict = false)
    public static Accumulator collectArray(CallSite site) {
        return collectElements(site, true);
    }

    @SqlAggregate(value = "json_agg_strict(anyelement) json", strict = false)
    @SqlAggregate(value = "jsonb_agg_strict(anyelement) jsonb", strict = false)
    public static Accumulator collectArrayWithoutNulls(CallSite site) {
        return collectElements(site, false);
    }

    private static Accumulator collectElements(CallSite site, boolean keepsNulls) {
        TypeKind kind = site.argumentType(0).kind();
        StringJoiner joiner =
                new StringJoiner(
                        kind == TypeKind.RECORD || kind == TypeKind.ARRAY ? ", \n " : ", ",
                        "[",
                        "]");
        return new Joining(
                site,
                joiner,
                keepsNulls,
                row -> text(site.argumentType(0), row[0], site.textContext()));
    }

    @SqlAggregate(value = "json_object_agg(any, any) json", strict = false)
    @SqlAggregate(value = "jsonb_object_agg(any, any) jsonb", strict = false)
    public static Accumulator collectObject(CallSite site) {
        return new Joining(
                site, new StringJoiner(", ", "{ ", " }"), true, row -> field(site, row, 0));
    }

    @SqlAggregate(value = "json_object_agg_strict(any, any) json", strict = false)
    @SqlAggregate(value = "jsonb_object_agg_strict(any, any) jsonb", strict = false)
    public static Accumulator collectObjectWithoutNulls(CallSite site) {
        return new Joining(
                site, new StringJoiner(", ", "{ ", " }"), false, row -> field(site, row, 0));
    }

    @SqlAggregate(value = "json_object_agg_unique(any, any) json", strict = false)
    @SqlAggregate(value = "jsonb_object_agg_unique(any, any) jsonb", strict = false)
    public static Accumulator collectUniqueObject(CallSite site) {
        return new UniqueKeys(site, collectObject(site), new HashSet<>());
    }

    @SqlAggregate(value = "json_object_agg_unique_strict(any, any) json", strict = false)
    @SqlAggregate(value = "jsonb_object_agg_unique_strict(any, any) jsonb", strict = false)
    public static Accumulator collectUniqueObjectWithoutNulls(CallSite site) {
        return new UniqueKeys(site, collectObjectWithoutNulls(site), new HashSet<>());
    }

    /// The key of a null counts, even if the object leaves it out.
    private record UniqueKeys(CallSite site, Accumulator object, Set<String> seen)
            implements Accumulator {
        @Override
        public void add(@Nullable Object[] arguments) {
            requireNew(key(site, arguments, 0), seen);
            object.add(arguments);
        }

        @Override
        public @Nullable Object result() {
            return object.result();
        }

        @Override
        public long retainedBytes() {
            return object.retainedBytes() + 80L * seen.size();
        }
    }

    private static void requireNew(String quotedKey, Set<String> seen) {
        if (!seen.add(quotedKey)) {
            throw SqlError.of(
                    SqlState.DUPLICATE_JSON_OBJECT_KEY_VALUE,
                    "duplicate JSON object key value: %s",
                    quotedKey);
        }
    }

    /// JSON_ARRAY with ABSENT ON NULL.
    @SqlFunction(value = "sql_json_array(variadic any) json", strict = false, volatility = STABLE)
    public static String arrayWithoutNulls(CallSite site, @Nullable Object[] values) {
        return IntStream.range(0, values.length)
                .filter(i -> values[i] != null)
                .mapToObj(i -> text(site.argumentType(i), values[i], site.textContext()))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /// JSON_OBJECT with ABSENT ON NULL.
    @SqlFunction(value = "sql_json_object(variadic any) json", strict = false, volatility = STABLE)
    public static String objectWithoutNulls(CallSite site, @Nullable Object[] values) {
        return IntStream.range(0, values.length / 2)
                .filter(pair -> values[2 * pair + 1] != null)
                .mapToObj(pair -> field(site, values, 2 * pair))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    /// JSON_OBJECT with ABSENT ON NULL and WITH UNIQUE KEYS.
    @SqlFunction(
            value = "sql_json_unique_object(variadic any) json",
            strict = false,
            volatility = STABLE)
    public static String uniqueObjectWithoutNulls(CallSite site, @Nullable Object[] values) {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < values.length; i += 2) {
            requireNew(key(site, values, i), seen);
        }
        return objectWithoutNulls(site, values);
    }

    private record Joining(
            CallSite site,
            StringJoiner joiner,
            boolean keepsNulls,
            Function<@Nullable Object[], String> member)
            implements Accumulator {
        Joining {
            joiner.setEmptyValue("");
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            if (keepsNulls || arguments[arguments.length - 1] != null) {
                Errors.checkedSize(joiner.add(member.apply(arguments)).length());
            } else {
                joiner.setEmptyValue(arguments.length == 1 ? "[]" : "{  }");
            }
        }

        @Override
        public @Nullable Object result() {
            return joiner.length() == 0 ? null : finish(site, joiner.toString());
        }

        @Override
        public long retainedBytes() {
            return 8L * joiner.length();
        }
    }

    private static Object finish(CallSite site, String text) {
        return site.resultType().kind() == TypeKind.JSON
                ? Bytes.of(text)
                : JsonReader.parse(Bytes.of(text));
    }

    private static String field(CallSite site, @Nullable Object[] values, int keyIndex) {
        return key(site, values, keyIndex)
                + " : "
                + text(site.argumentType(keyIndex + 1), values[keyIndex + 1], site.textContext());
    }

    private static String key(CallSite site, @Nullable Object[] values, int keyIndex) {
        if (values[keyIndex] == null) {
            throw site.resultType().kind() == TypeKind.JSON
                    ? SqlError.of(
                            SqlState.NULL_VALUE_NOT_ALLOWED,
                            "null value not allowed for object key")
                    : Errors.invalidArgument("argument %d: key must not be null", keyIndex + 1);
        }
        if (Set.of(TypeKind.ARRAY, TypeKind.RECORD, TypeKind.JSON, TypeKind.JSONB)
                .contains(site.argumentType(keyIndex).kind())) {
            throw Errors.invalidArgument("key value must be scalar, not array, composite, or json");
        }
        String key = text(site.argumentType(keyIndex), values[keyIndex], site.textContext());
        return key.startsWith("\"") ? key : JsonWriter.quote(key);
    }

    private static String text(SqlType type, @Nullable Object value, TextContext context) {
        if (value == null) {
            return "null";
        }
        return switch (type.kind()) {
            case BOOL, JSON, JSONB -> value.toString();
            case HSTORE -> ((Hstore) value).toJson(JsonWriter::quote);
            case INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC -> {
                String number = type.toText(value, context);
                yield Character.isDigit(number.charAt(number.length() - 1))
                        ? number
                        : JsonWriter.quote(number);
            }
            case DATE -> JsonWriter.quote(DateTimeWriter.date((Long) value, DateStyle.INITIAL));
            case TIMESTAMP -> JsonWriter.quote(DateTimeWriter.dateTime((Long) value, 'T', ""));
            case TIMESTAMPTZ -> {
                String offset =
                        DateTimeWriter.offset(
                                Times.offsetSeconds((Long) value, context.zone()), true);
                yield JsonWriter.quote(
                        DateTimeWriter.dateTime(
                                Times.toLocal((Long) value, context.zone()), 'T', offset));
            }
            case ARRAY ->
                    ((SqlArray) value)
                            .fold(
                                    element -> text(type.elementType(), element, context),
                                    parts -> "[" + String.join(",", parts) + "]");
            case RECORD -> {
                SqlRow row = (SqlRow) value;
                yield IntStream.range(0, row.names().size())
                        .mapToObj(i -> fieldText(i, context, row))
                        .collect(Collectors.joining(",", "{", "}"));
            }
            default -> JsonWriter.quote(type.toText(value, context));
        };
    }

    private static String fieldText(int i, TextContext context, SqlRow row) {
        return JsonWriter.quote(row.names().get(i))
                + ":"
                + text(row.types().get(i), row.values().get(i), context);
    }
}

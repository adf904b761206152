package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.CastContext.ASSIGNMENT;
import static io.coppice.engine.function.CastContext.EXPLICIT;
import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.JsonWriter;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Taking JSON apart, and casts from it. The `json` forms keep the text of each part as it was written.
public final class JsonFunctions {
    private JsonFunctions() {}

    @SqlCast(value = "json -> jsonb", context = ASSIGNMENT)
    @SqlFunction("parse_json(text) jsonb")
    public static Jsonb parse(Bytes text) {
        return JsonReader.parse(text);
    }

    @SqlCast(value = "jsonb -> json", context = ASSIGNMENT)
    public static String write(Jsonb value) {
        return value.toString();
    }

    @SqlCast(value = "jsonb -> int2, int4, int8, float4, float8, numeric", context = EXPLICIT)
    @SqlFunction("to_number(jsonb) numeric")
    public static @Nullable Object toNumber(CallSite site, Jsonb value) {
        if (value instanceof Jsonb.JsonNumber(var number)) {
            return Casts.convert(site, SqlType.NUMERIC, site.resultType(), number);
        }
        return refuseUnlessNull(value, site.resultType());
    }

    @SqlCast(value = "jsonb -> bool", context = EXPLICIT)
    public static @Nullable Object toBoolean(Jsonb value) {
        return value instanceof Jsonb.JsonBoolean(boolean truth)
                ? Boolean.valueOf(truth)
                : refuseUnlessNull(value, SqlType.BOOL);
    }

    @SqlFunction("to_varchar(jsonb) varchar")
    public static @Nullable Bytes toVarchar(Jsonb value) {
        return value.asText();
    }

    @SqlFunction("jsonb_pretty(jsonb) text")
    public static String pretty(Jsonb value) {
        return JsonWriter.pretty(value);
    }

    @SqlFunction("jsonb_typeof(jsonb) text")
    public static String typeName(Jsonb value) {
        return value.typeName();
    }

    @SqlFunction("json_typeof(json) text")
    public static String typeNameOfText(Bytes text) {
        return parse(text).typeName();
    }

    @SqlFunction("jsonb_array_length(jsonb) int4")
    public static long length(Jsonb value) {
        if (value instanceof Jsonb.JsonArray(var elements)) {
            return elements.size();
        }
        throw Errors.invalidArgument(
                "cannot get array length of a %s",
                JsonbOperators.isScalar(value) ? "scalar" : "non-array");
    }

    @SqlFunction("json_array_length(json) int4")
    public static long lengthOfText(Bytes text) {
        return length(parse(text));
    }

    @SqlFunction("jsonb_array_elements(jsonb) setof (value jsonb)")
    public static Iterator<Jsonb> elements(Jsonb value) {
        return elementsOf(value).iterator();
    }

    @SqlFunction("jsonb_array_elements_text(jsonb) setof (value text)")
    public static Iterator<@Nullable Bytes> elementTexts(Jsonb value) {
        return elementsOf(value).stream().<@Nullable Bytes>map(Jsonb::asText).iterator();
    }

    @SqlFunction("jsonb_object_keys(jsonb) setof text")
    public static Iterator<Bytes> keys(Jsonb value) {
        return fieldsOf(value).keySet().iterator();
    }

    @SqlFunction("jsonb_each(jsonb) setof (key text, value jsonb)")
    public static Iterator<Object[]> fields(Jsonb value) {
        return fieldsOf(value).entrySet().stream()
                .map(field -> new Object[] {field.getKey(), field.getValue()})
                .iterator();
    }

    @SqlFunction("jsonb_each_text(jsonb) setof (key text, value text)")
    public static Iterator<@Nullable Object[]> fieldTexts(Jsonb value) {
        return fieldsOf(value).entrySet().stream()
                .<@Nullable Object[]>map(
                        field -> new @Nullable Object[] {field.getKey(), field.getValue().asText()})
                .iterator();
    }

    @SqlFunction("->(json, text) json")
    @SqlFunction("->>(json, text) text")
    public static @Nullable Bytes member(CallSite site, Bytes text, String key) {
        return present(site, named(text, key));
    }

    @SqlFunction("->(json, int4) json")
    @SqlFunction("->>(json, int4) text")
    public static @Nullable Bytes member(CallSite site, Bytes text, long index) {
        return present(site, numbered(text, index));
    }

    @SqlFunction("#>(json, text[]) json")
    @SqlFunction("#>>(json, text[]) text")
    public static @Nullable Bytes memberAtPath(CallSite site, Bytes text, SqlArray path) {
        return memberAtSteps(site, text, path.elements().toArray());
    }

    @SqlFunction("json_extract_path(json, variadic text) json")
    @SqlFunction("json_extract_path_text(json, variadic text) text")
    public static @Nullable Bytes memberAtSteps(
            CallSite site, Bytes text, @Nullable Object[] steps) {
        // A key may repeat, and the last value that the whole path leads to counts.
        List<Bytes> reached = List.of(text);
        for (Object step : steps) {
            if (!(step instanceof Bytes key)) {
                return null;
            }
            reached = reached.stream().flatMap(container -> membersAt(container, key)).toList();
        }
        return present(site, reached.reversed().stream().findFirst());
    }

    private static Stream<Bytes> membersAt(Bytes container, Bytes step) {
        String key = step.toString();
        return Stream.concat(
                JsonReader.members(container).stream()
                        .filter(member -> key.equals(member.key()))
                        .map(JsonReader.Member::text),
                JsonbOperators.index(step).flatMap(index -> numbered(container, index)).stream());
    }

    @SqlFunction("json_array_elements(json) setof (value json)")
    @SqlFunction("json_array_elements_text(json) setof (value text)")
    public static Iterator<@Nullable Bytes> elementsOfText(CallSite site, Bytes text) {
        elementsOf(parse(text));
        return JsonReader.members(text).stream()
                .<@Nullable Bytes>map(member -> present(site, Optional.of(member.text())))
                .iterator();
    }

    @SqlFunction("json_object_keys(json) setof text")
    public static Iterator<Bytes> keysOfText(Bytes text) {
        return fieldsOfText(text, value -> value)
                .map(field -> (Bytes) requireNonNull(field[0]))
                .iterator();
    }

    @SqlFunction("json_each(json) setof (key text, value json)")
    public static Iterator<@Nullable Object[]> eachOfText(Bytes text) {
        return fieldsOfText(text, value -> value).iterator();
    }

    @SqlFunction("json_each_text(json) setof (key text, value text)")
    public static Iterator<@Nullable Object[]> eachTextOfText(Bytes text) {
        return fieldsOfText(text, JsonFunctions::unquoted).iterator();
    }

    @SqlFunction("json_strip_nulls(json) json")
    public static String stripNullsOfText(Bytes text) {
        return stripNullsOfText(text, false);
    }

    @SqlFunction("json_strip_nulls(target json, strip_in_arrays bool) json")
    public static String stripNullsOfText(Bytes text, boolean inArrays) {
        char first = text.toString().strip().charAt(0);
        if (first != '{' && first != '[') {
            return text.toString().strip();
        }
        return JsonReader.members(text).stream()
                .filter(
                        member ->
                                (member.key() == null && !inArrays)
                                        || !member.text().toString().equals("null"))
                .map(
                        member ->
                                (member.key() == null ? "" : JsonWriter.quote(member.key()) + ":")
                                        + stripNullsOfText(member.text(), inArrays))
                .collect(
                        Collectors.joining(
                                ",", Character.toString(first), first == '{' ? "}" : "]"));
    }

    private static Stream<@Nullable Object[]> fieldsOfText(
            Bytes text, Function<Bytes, @Nullable Bytes> convert) {
        fieldsOf(parse(text));
        return JsonReader.members(text).stream()
                .map(
                        member ->
                                new @Nullable Object[] {
                                    Bytes.of(requireNonNull(member.key())),
                                    convert.apply(member.text())
                                });
    }

    private static Optional<Bytes> named(Bytes text, String key) {
        return JsonReader.members(text).reversed().stream()
                .filter(member -> key.equals(member.key()))
                .findFirst()
                .map(JsonReader.Member::text);
    }

    private static Optional<Bytes> numbered(Bytes text, long index) {
        List<JsonReader.Member> members = JsonReader.members(text);
        return (index < 0 ? members.reversed() : members)
                .stream()
                        .filter(member -> member.key() == null)
                        .skip(index < 0 ? -index - 1 : index)
                        .findFirst()
                        .map(JsonReader.Member::text);
    }

    /// A part as the function's result type has it.
    private static @Nullable Bytes present(CallSite site, Optional<Bytes> part) {
        return (site.resultType().kind() == TypeKind.JSON
                        ? part
                        : part.map(JsonFunctions::unquoted))
                .orElse(null);
    }

    private static @Nullable Bytes unquoted(Bytes text) {
        byte first = text.array()[text.start()];
        return first == '"' || first == 'n' ? parse(text).asText() : text;
    }

    private static List<Jsonb> elementsOf(Jsonb value) {
        if (value instanceof Jsonb.JsonArray(var elements)) {
            return elements;
        }
        throw Errors.invalidArgument(
                "cannot extract elements from %s",
                JsonbOperators.isScalar(value) ? "a scalar" : "an object");
    }

    static Map<Bytes, Jsonb> fieldsOf(Jsonb value) {
        if (value instanceof Jsonb.JsonObject(var fields)) {
            return fields;
        }
        throw Errors.invalidArgument(
                "cannot extract fields from %s",
                JsonbOperators.isScalar(value) ? "a scalar" : "an array");
    }

    private static @Nullable Object refuseUnlessNull(Jsonb value, SqlType target) {
        if (value instanceof Jsonb.JsonNull) {
            return null;
        }
        throw Errors.invalidArgument(
                "cannot cast jsonb %s to type %s",
                value instanceof Jsonb.JsonNumber ? "numeric" : value.typeName(),
                target.displayName());
    }
}

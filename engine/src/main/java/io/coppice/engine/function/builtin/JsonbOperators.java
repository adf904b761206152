package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.Jsonb.JsonArray;
import io.coppice.engine.types.Jsonb.JsonObject;
import io.coppice.engine.types.Jsonb.JsonString;
import io.coppice.engine.types.SqlArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reading, testing and changing parts of a `jsonb` value.
public final class JsonbOperators {
    /// What to do at the end of a path, given the container and the last step.
    private interface Edit extends BiFunction<Jsonb, Bytes, Jsonb> {}

    private JsonbOperators() {}

    @SqlFunction("->(jsonb, text) jsonb")
    @SqlFunction("jsonb_object_field(jsonb, text) jsonb")
    public static @Nullable Jsonb field(Jsonb value, Bytes key) {
        return value.field(key);
    }

    @SqlFunction("->>(jsonb, text) text")
    @SqlFunction("jsonb_object_field_text(jsonb, text) text")
    public static @Nullable Bytes fieldText(Jsonb value, Bytes key) {
        return text(value.field(key));
    }

    /// A scalar counts as an array of itself, as in PostgreSQL.
    @SqlFunction("->(jsonb, int4) jsonb")
    @SqlFunction("jsonb_array_element(jsonb, int4) jsonb")
    public static @Nullable Jsonb element(Jsonb value, long index) {
        List<Jsonb> elements = value instanceof JsonObject ? List.of() : asElements(value);
        long position = index < 0 ? index + elements.size() : index;
        return position >= 0 && position < elements.size() ? elements.get((int) position) : null;
    }

    @SqlFunction("->>(jsonb, int4) text")
    @SqlFunction("jsonb_array_element_text(jsonb, int4) text")
    public static @Nullable Bytes elementText(Jsonb value, long index) {
        return text(element(value, index));
    }

    @SqlFunction("#>(jsonb, text[]) jsonb")
    public static @Nullable Jsonb atPath(Jsonb value, SqlArray path) {
        return atSteps(value, path.elements().toArray());
    }

    @SqlFunction("#>>(jsonb, text[]) text")
    public static @Nullable Bytes textAtPath(Jsonb value, SqlArray path) {
        return text(atPath(value, path));
    }

    @SqlFunction(value = "jsonb_subscript(jsonb, any) jsonb", internal = true)
    public static @Nullable Jsonb subscript(Jsonb value, Object step) {
        return atSteps(
                value, new Object[] {step instanceof Bytes ? step : Bytes.of(step.toString())});
    }

    @SqlFunction("jsonb_extract_path(jsonb, variadic text) jsonb")
    public static @Nullable Jsonb atSteps(Jsonb value, @Nullable Object[] steps) {
        Jsonb current = value;
        for (Object step : steps) {
            if (current == null || !(step instanceof Bytes key)) {
                return null;
            }
            Jsonb container = current;
            current =
                    container instanceof JsonArray
                            ? index(key).map(index -> element(container, index)).orElse(null)
                            : container.field(key);
        }
        return current;
    }

    @SqlFunction("jsonb_extract_path_text(jsonb, variadic text) text")
    public static @Nullable Bytes textAtSteps(Jsonb value, Object[] steps) {
        return text(atSteps(value, steps));
    }

    @SqlFunction("@>(jsonb, jsonb) bool")
    @SqlFunction("jsonb_contains(jsonb, jsonb) bool")
    public static boolean contains(Jsonb whole, Jsonb part) {
        return containsNested(
                whole,
                whole instanceof JsonArray && isScalar(part) ? new JsonArray(List.of(part)) : part);
    }

    @SqlFunction("<@(jsonb, jsonb) bool")
    @SqlFunction("jsonb_contained(jsonb, jsonb) bool")
    public static boolean isContained(Jsonb part, Jsonb whole) {
        return contains(whole, part);
    }

    @SqlFunction("?(jsonb, text) bool")
    @SqlFunction("jsonb_exists(jsonb, text) bool")
    public static boolean has(Jsonb value, Bytes key) {
        return value.field(key) != null || asElements(value).contains(new JsonString(key));
    }

    @SqlFunction("?|(jsonb, text[]) bool")
    @SqlFunction("jsonb_exists_any(jsonb, text[]) bool")
    public static boolean hasAny(Jsonb value, SqlArray keys) {
        return keys(keys).anyMatch(key -> has(value, key));
    }

    @SqlFunction("?&(jsonb, text[]) bool")
    @SqlFunction("jsonb_exists_all(jsonb, text[]) bool")
    public static boolean hasAll(Jsonb value, SqlArray keys) {
        return keys(keys).allMatch(key -> has(value, key));
    }

    @SqlFunction("||(jsonb, jsonb) jsonb")
    @SqlFunction("jsonb_concat(jsonb, jsonb) jsonb")
    public static Jsonb concatenate(Jsonb left, Jsonb right) {
        return left instanceof JsonObject object && right instanceof JsonObject(var more)
                ? edited(object, fields -> fields.putAll(more))
                : edited(
                        new JsonArray(asElements(left)),
                        elements -> elements.addAll(asElements(right)));
    }

    @SqlFunction("-(jsonb, text) jsonb")
    @SqlFunction("jsonb_delete(jsonb, text) jsonb")
    public static Jsonb without(Jsonb value, Bytes key) {
        return switch (value) {
            case JsonObject object -> edited(object, fields -> fields.remove(key));
            case JsonArray array ->
                    edited(array, elements -> elements.removeIf(new JsonString(key)::equals));
            default -> throw Errors.invalidArgument("cannot delete from scalar");
        };
    }

    @SqlFunction("-(jsonb, text[]) jsonb")
    public static Jsonb withoutAll(Jsonb value, SqlArray keys) {
        Jsonb rest = value;
        for (Bytes key : keys(keys).toList()) {
            rest = without(rest, key);
        }
        return rest;
    }

    @SqlFunction("-(jsonb, int4) jsonb")
    @SqlFunction("jsonb_delete(jsonb, int4) jsonb")
    public static Jsonb withoutElement(Jsonb value, long index) {
        if (!(value instanceof JsonArray array)) {
            throw Errors.invalidArgument(
                    isScalar(value)
                            ? "cannot delete from scalar"
                            : "cannot delete from object using integer index");
        }
        return element(array, index) == null
                ? array
                : edited(array, elements -> elements.remove(Math.floorMod(index, elements.size())));
    }

    @SqlFunction("#-(jsonb, text[]) jsonb")
    @SqlFunction("jsonb_delete_path(jsonb, text[]) jsonb")
    public static Jsonb withoutPath(Jsonb value, SqlArray path) {
        if (value instanceof JsonArray(var elements) && elements.isEmpty()) {
            return value;
        }
        return editPath(
                value,
                path,
                "delete path in",
                (container, step) ->
                        container instanceof JsonArray
                                ? withoutElement(container, index(step).orElseThrow())
                                : without(container, step));
    }

    @SqlFunction(
            "jsonb_set(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool = true) jsonb")
    public static Jsonb set(Jsonb value, SqlArray path, Jsonb replacement, boolean creates) {
        return editPath(
                value,
                path,
                "set path in",
                (container, step) -> {
                    boolean exists = atSteps(container, new Object[] {step}) != null;
                    return exists || creates
                            ? put(container, step, replacement, exists, 0)
                            : container;
                });
    }

    @SqlFunction(
            "jsonb_insert(jsonb_in jsonb, path text[], replacement jsonb, insert_after bool = false) jsonb")
    public static Jsonb insert(Jsonb value, SqlArray path, Jsonb addition, boolean after) {
        return editPath(
                value,
                path,
                "set path in",
                (container, step) -> {
                    if (container.field(step) != null) {
                        throw Errors.invalidArgument("cannot replace existing key")
                                .hint("Try using the function jsonb_set to replace key value.");
                    }
                    return put(container, step, addition, false, after ? 1 : 0);
                });
    }

    @SqlFunction("jsonb_strip_nulls(jsonb) jsonb")
    public static Jsonb stripNulls(Jsonb value) {
        return stripNulls(value, false);
    }

    @SqlFunction("jsonb_strip_nulls(target jsonb, strip_in_arrays bool) jsonb")
    public static Jsonb stripNulls(Jsonb value, boolean inArrays) {
        return switch (value) {
            case JsonObject object ->
                    edited(
                            object,
                            fields -> {
                                fields.values().removeIf(Jsonb.JsonNull.class::isInstance);
                                fields.replaceAll((_, field) -> stripNulls(field, inArrays));
                            });
            case JsonArray array ->
                    edited(
                            array,
                            elements -> {
                                elements.removeIf(
                                        element -> inArrays && element instanceof Jsonb.JsonNull);
                                elements.replaceAll(element -> stripNulls(element, inArrays));
                            });
            default -> value;
        };
    }

    static Optional<Long> index(Bytes step) {
        return Optional.of(step.toString())
                .filter(text -> text.matches("[+-]?\\d{1,9}"))
                .map(Long::valueOf);
    }

    static boolean isScalar(Jsonb value) {
        return !(value instanceof JsonArray || value instanceof JsonObject);
    }

    private static boolean containsNested(@Nullable Jsonb whole, Jsonb part) {
        return switch (part) {
            case JsonObject(var fields) ->
                    whole instanceof JsonObject
                            && fields.entrySet().stream()
                                    .allMatch(field -> containsField(field, whole));
            case JsonArray(var wanted) ->
                    whole instanceof JsonArray(var elements)
                            && wanted.stream().allMatch(each -> containsElement(each, elements));
            default -> part.equals(whole);
        };
    }

    private static boolean containsElement(Jsonb each, List<Jsonb> elements) {
        return elements.stream().anyMatch(element -> containsNested(element, each));
    }

    private static boolean containsField(Map.Entry<Bytes, Jsonb> field, Jsonb whole) {
        return containsNested(whole.field(field.getKey()), field.getValue());
    }

    private static Jsonb editPath(Jsonb value, SqlArray path, String action, Edit edit) {
        if (isScalar(value)) {
            throw Errors.invalidArgument("cannot %s scalar", action);
        }
        return path.elements().isEmpty() ? value : editFrom(value, path.elements(), 0, edit);
    }

    private static Jsonb editFrom(Jsonb value, List<@Nullable Object> path, int level, Edit edit) {
        if (!(path.get(level) instanceof Bytes step)) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED,
                    "path element at position %d is null",
                    level + 1);
        }
        if (value instanceof JsonArray && index(step).isEmpty()) {
            throw SqlError.of(
                    SqlState.INVALID_TEXT_REPRESENTATION,
                    "path element at position %d is not an integer: \"%s\"",
                    level + 1,
                    step);
        }
        if (level == path.size() - 1) {
            return isScalar(value) ? value : edit.apply(value, step);
        }
        Jsonb child = atSteps(value, new Object[] {step});
        return child == null
                ? value
                : put(value, step, editFrom(child, path, level + 1, edit), true, 0);
    }

    /// @param shift how far after the named place of an array an addition goes
    private static Jsonb put(
            Jsonb container, Bytes step, Jsonb member, boolean replaces, int shift) {
        if (container instanceof JsonObject object) {
            return edited(object, fields -> fields.put(step, member));
        }
        long index = index(step).orElseThrow();
        return edited(
                (JsonArray) container,
                elements -> {
                    int position =
                            Math.clamp(
                                    (index < 0 ? index + elements.size() : index) + shift,
                                    0,
                                    elements.size());
                    elements.subList(position, replaces ? position + 1 : position).clear();
                    elements.add(position, member);
                });
    }

    private static Jsonb edited(JsonObject object, Consumer<NavigableMap<Bytes, Jsonb>> edit) {
        NavigableMap<Bytes, Jsonb> fields = new TreeMap<>(object.fields());
        edit.accept(fields);
        return new JsonObject(fields);
    }

    private static Jsonb edited(JsonArray array, Consumer<List<Jsonb>> edit) {
        List<Jsonb> elements = new ArrayList<>(array.elements());
        edit.accept(elements);
        return new JsonArray(elements);
    }

    private static List<Jsonb> asElements(Jsonb value) {
        return value instanceof JsonArray(var elements) ? elements : List.of(value);
    }

    private static Stream<Bytes> keys(SqlArray array) {
        return array.elements().stream().filter(Objects::nonNull).map(Bytes.class::cast);
    }

    private static @Nullable Bytes text(@Nullable Jsonb value) {
        return value == null ? null : value.asText();
    }

    @SqlFunction(
            value =
                    "jsonb_set_lax(jsonb_in jsonb, path text[], replacement jsonb, create_if_missing bool = true, null_value_treatment text = use_json_null) jsonb",
            strict = false)
    public static @Nullable Jsonb setOrTreatNull(
            @Nullable Jsonb value,
            @Nullable SqlArray path,
            @Nullable Jsonb replacement,
            @Nullable Boolean creates,
            @Nullable String treatment) {
        if (value == null || path == null || creates == null) {
            return null;
        }
        return replacement != null
                ? set(value, path, replacement, creates)
                : switch (treatment) {
                    case "use_json_null" -> set(value, path, new Jsonb.JsonNull(), creates);
                    case "delete_key" -> withoutPath(value, path);
                    case "return_target" -> value;
                    case "raise_exception" ->
                            throw SqlError.of(
                                    SqlState.NULL_VALUE_NOT_ALLOWED, "JSON value must not be null");
                    case null, default ->
                            throw Errors.invalidArgument(
                                    "null_value_treatment must be \"delete_key\", \"return_target\", \"use_json_null\", or \"raise_exception\"");
                };
    }
}

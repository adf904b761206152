package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A parsed JSON value. `toString` gives its text form.
public sealed interface Jsonb extends Comparable<Jsonb> {

    /// The order of an object's keys: shorter first, then by bytes.
    Comparator<Bytes> KEY_ORDER =
            Comparator.comparingInt(Bytes::length).thenComparing(Comparator.naturalOrder());

    record JsonNull() implements Jsonb {
        @Override
        public String toString() {
            return "null";
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    record JsonString(Bytes value) implements Jsonb {
        @Override
        public String toString() {
            return JsonWriter.write(this);
        }
    }

    record JsonNumber(Numeric value) implements Jsonb {
        @Override
        public String toString() {
            return value.toString();
        }
    }

    record JsonBoolean(boolean value) implements Jsonb {
        @Override
        public String toString() {
            return Boolean.toString(value);
        }
    }

    /// A date or a time that a path has read from a string. It is a string again in the path's result.
    ///
    /// @param secondsEast the offset that a `timestamptz` was written with
    record JsonDateTime(SqlType type, long value, int secondsEast) implements Jsonb {
        /// In ISO 8601's form.
        @Override
        public Bytes asText() {
            return Bytes.of(
                    switch (type.kind()) {
                        case TIMESTAMP -> DateTimeWriter.dateTime(value, 'T', "");
                        case TIMESTAMPTZ ->
                                DateTimeWriter.dateTime(
                                        value + secondsEast * Times.MICROS_PER_SECOND,
                                        'T',
                                        DateTimeWriter.offset(secondsEast, true));
                        case TIMETZ -> {
                            ZonedTime time = ZonedTime.unpack(value);
                            yield DateTimeWriter.time(time.micros())
                                    + DateTimeWriter.offset(time.secondsEast(), true);
                        }
                        default -> type.toText(value, TextContext.UTC);
                    });
        }

        @Override
        public String toString() {
            return JsonWriter.quote(asText().toString());
        }
    }

    /// Containers spell out `equals` and `hashCode`, since a record's own take too much stack for a deep document.
    record JsonArray(List<Jsonb> elements) implements Jsonb {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof JsonArray array && elements.equals(array.elements);
        }

        @Override
        public int hashCode() {
            return elements.hashCode();
        }

        @Override
        public String toString() {
            return JsonWriter.write(this);
        }
    }

    /// `fields` is sorted by [#KEY_ORDER].
    record JsonObject(NavigableMap<Bytes, Jsonb> fields) implements Jsonb {
        public static NavigableMap<Bytes, Jsonb> newFields() {
            return new TreeMap<>(KEY_ORDER);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof JsonObject object && fields.equals(object.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return JsonWriter.write(this);
        }
    }

    /// The value under a key, if this is an object that has it.
    default @Nullable Jsonb field(Bytes key) {
        return this instanceof JsonObject(var fields) ? fields.get(key) : null;
    }

    /// The value as `->>` gives it: a string without quotes, and SQL's null for JSON's.
    default @Nullable Bytes asText() {
        return switch (this) {
            case JsonNull _ -> null;
            case JsonString(var value) -> value;
            default -> Bytes.of(toString());
        };
    }

    default String typeName() {
        return switch (this) {
            case JsonNull _ -> "null";
            case JsonString _ -> "string";
            case JsonNumber _ -> "number";
            case JsonBoolean _ -> "boolean";
            case JsonDateTime time -> time.type().displayName();
            case JsonArray _ -> "array";
            case JsonObject _ -> "object";
        };
    }

    @Override
    default int compareTo(Jsonb other) {
        // PostgreSQL sorts an empty array before everything, but only at the top level.
        int emptyFirst = Boolean.compare(!isEmptyArray(this), !isEmptyArray(other));
        return emptyFirst != 0 ? emptyFirst : compareNested(this, other);
    }

    private static boolean isEmptyArray(Jsonb value) {
        return value instanceof JsonArray(var elements) && elements.isEmpty();
    }

    private static int compareNested(Jsonb left, Jsonb right) {
        if (rank(left) != rank(right)) {
            return Integer.compare(rank(left), rank(right));
        }
        return switch (left) {
            case JsonNull _ -> 0;
            case JsonString _, JsonDateTime _ ->
                    requireNonNull(left.asText()).compareTo(requireNonNull(right.asText()));
            case JsonNumber(var value) -> value.compareTo(((JsonNumber) right).value());
            case JsonBoolean(var value) -> Boolean.compare(value, ((JsonBoolean) right).value());
            case JsonArray(var elements) -> compareLists(elements, ((JsonArray) right).elements());
            case JsonObject object ->
                    compareLists(keysAndValues(object), keysAndValues((JsonObject) right));
        };
    }

    private static int compareLists(List<Jsonb> left, List<Jsonb> right) {
        int order = Integer.compare(left.size(), right.size());
        for (int i = 0; order == 0 && i < left.size(); i++) {
            order = compareNested(left.get(i), right.get(i));
        }
        return order;
    }

    private static List<Jsonb> keysAndValues(JsonObject object) {
        return object.fields().entrySet().stream()
                .flatMap(field -> Stream.of(new JsonString(field.getKey()), field.getValue()))
                .toList();
    }

    private static int rank(Jsonb value) {
        return switch (value) {
            case JsonNull _ -> 0;
            case JsonString _, JsonDateTime _ -> 1;
            case JsonNumber _ -> 2;
            case JsonBoolean _ -> 3;
            case JsonArray _ -> 4;
            case JsonObject _ -> 5;
        };
    }
}

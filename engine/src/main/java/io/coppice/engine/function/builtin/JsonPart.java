package io.coppice.engine.function.builtin;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.Jsonb;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A value in a `json` or a `jsonb` document. One of `json` keeps its text as it was written.
sealed interface JsonPart {
    /// @param json a value of either type
    static JsonPart of(Object json) {
        return json instanceof Bytes text ? new Written(text) : new Parsed((Jsonb) json);
    }

    /// What `jsonb_typeof` would say.
    String kind();

    /// As a document.
    Bytes text();

    /// A string's content, and otherwise the [#text].
    Bytes content();

    /// None unless it is an array.
    List<JsonPart> elements();

    /// Of the fields that have one key, the last. None unless it is an object.
    Map<String, JsonPart> fields();

    default boolean is(String kind) {
        return kind().equals(kind);
    }

    record Written(Bytes text) implements JsonPart {
        @Override
        public String kind() {
            return switch (text.toString().stripLeading().charAt(0)) {
                case '{' -> "object";
                case '[' -> "array";
                default -> JsonReader.parse(text).typeName();
            };
        }

        @Override
        public Bytes content() {
            return is("string") ? new Parsed(JsonReader.parse(text)).content() : text;
        }

        @Override
        public List<JsonPart> elements() {
            return Lists.map(JsonReader.members(text), member -> new Written(member.text()));
        }

        @Override
        public Map<String, JsonPart> fields() {
            Map<String, JsonPart> fields = new HashMap<>();
            for (JsonReader.Member member : JsonReader.members(text)) {
                fields.put(String.valueOf(member.key()), new Written(member.text()));
            }
            return fields;
        }
    }

    record Parsed(Jsonb value) implements JsonPart {
        @Override
        public String kind() {
            return value.typeName();
        }

        @Override
        public Bytes text() {
            return Bytes.of(value.toString());
        }

        @Override
        public Bytes content() {
            return value instanceof Jsonb.JsonString(var content) ? content : text();
        }

        @Override
        public List<JsonPart> elements() {
            return value instanceof Jsonb.JsonArray(var elements)
                    ? Lists.map(elements, Parsed::new)
                    : List.of();
        }

        @Override
        public Map<String, JsonPart> fields() {
            Map<String, JsonPart> fields = new HashMap<>();
            if (value instanceof Jsonb.JsonObject object) {
                object.fields()
                        .forEach((key, field) -> fields.put(key.toString(), new Parsed(field)));
            }
            return fields;
        }
    }
}

package io.coppice.engine.textsearch;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.JsonReader;
import io.coppice.engine.types.JsonWriter;
import io.coppice.engine.types.Jsonb;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/// The text in JSON documents. A `json` is read in the order written, with its repeated keys.
final class JsonText {
    enum Part {
        KEY,
        STRING,
        NUMERIC,
        BOOLEAN
    }

    record Piece(Part part, String text) {}

    private JsonText() {}

    static List<Piece> pieces(Jsonb document) {
        List<Piece> pieces = new ArrayList<>();
        collect(document, pieces);
        return pieces;
    }

    static List<Piece> pieces(Bytes json) {
        List<Piece> pieces = new ArrayList<>();
        collect(json, pieces);
        return pieces;
    }

    private static void collect(Jsonb value, List<Piece> pieces) {
        switch (value) {
            case Jsonb.JsonObject object -> {
                for (var field : object.fields().entrySet()) {
                    pieces.add(new Piece(Part.KEY, field.getKey().toString()));
                    collect(field.getValue(), pieces);
                }
            }
            case Jsonb.JsonArray array -> {
                for (Jsonb element : array.elements()) {
                    collect(element, pieces);
                }
            }
            case Jsonb.JsonString(Bytes text) ->
                    pieces.add(new Piece(Part.STRING, text.toString()));
            case Jsonb.JsonNumber _ -> pieces.add(new Piece(Part.NUMERIC, value.toString()));
            case Jsonb.JsonBoolean _ -> pieces.add(new Piece(Part.BOOLEAN, value.toString()));
            case Jsonb.JsonNull _, Jsonb.JsonDateTime _ -> {}
        }
    }

    private static void collect(Bytes json, List<Piece> pieces) {
        switch (firstOf(json)) {
            case '{', '[' -> {
                for (JsonReader.Member member : JsonReader.members(json)) {
                    if (member.key() != null) {
                        pieces.add(new Piece(Part.KEY, member.key()));
                    }
                    collect(member.text(), pieces);
                }
            }
            case '"', 't', 'f', 'n' -> collect(JsonReader.parse(json), pieces);
            default -> pieces.add(new Piece(Part.NUMERIC, json.toString().strip()));
        }
    }

    /// Changes the strings that are values.
    static Jsonb mapStrings(Jsonb value, UnaryOperator<String> change) {
        if (value instanceof Jsonb.JsonObject object) {
            NavigableMap<Bytes, Jsonb> fields = Jsonb.JsonObject.newFields();
            for (var field : object.fields().entrySet()) {
                fields.put(field.getKey(), mapStrings(field.getValue(), change));
            }
            return new Jsonb.JsonObject(fields);
        }
        if (value instanceof Jsonb.JsonArray array) {
            List<Jsonb> elements = new ArrayList<>();
            for (Jsonb element : array.elements()) {
                elements.add(mapStrings(element, change));
            }
            return new Jsonb.JsonArray(elements);
        }
        return value instanceof Jsonb.JsonString(Bytes text)
                ? new Jsonb.JsonString(Bytes.of(change.apply(text.toString())))
                : value;
    }

    /// The result has no white space.
    static String mapStrings(Bytes json, UnaryOperator<String> change) {
        int first = firstOf(json);
        if (first != '{' && first != '[') {
            return first == '"'
                    ? mapStrings(JsonReader.parse(json), change).toString()
                    : json.toString().strip();
        }
        StringJoiner text =
                first == '{' ? new StringJoiner(",", "{", "}") : new StringJoiner(",", "[", "]");
        for (JsonReader.Member member : JsonReader.members(json)) {
            String key = member.key() == null ? "" : JsonWriter.quote(member.key()) + ":";
            text.add(key + mapStrings(member.text(), change));
        }
        return text.toString();
    }

    private static int firstOf(Bytes json) {
        int at = json.start();
        while (json.array()[at] <= ' ') {
            at++;
        }
        return json.array()[at];
    }
}

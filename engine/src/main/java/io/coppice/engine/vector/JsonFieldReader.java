package io.coppice.engine.vector;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Takes one field out of `jsonb` documents, and parses none of them. Each result overwrites the one before.
public final class JsonFieldReader {
    private final Bytes[] keys;
    private final byte[][] quotedKeys;
    private final BytesBuilder texts = new BytesBuilder(SqlType.TEXT);
    private final NumericBuilder numbers = new NumericBuilder(SqlType.NUMERIC);

    /// @param path object keys
    public JsonFieldReader(List<String> path) {
        keys = path.stream().map(Bytes::of).toArray(Bytes[]::new);
        quotedKeys = path.stream().map(JsonbText::quoted).toArray(byte[][]::new);
    }

    /// As `->>` gives it.
    public Vector texts(Vector documents, int count) {
        return read(documents, count, null);
    }

    /// As [#texts], and also makes [#numbers] ready.
    ///
    /// @param starts from [#locate]
    public Vector textsAndNumbers(Vector documents, int count, int[] starts) {
        return read(documents, count, starts);
    }

    /// For each path, where its value starts in each document that is a [JsonbText]. Each object is passed over once.
    public static int[][] locate(List<List<String>> paths, Vector documents, int count) {
        int[] roots = new int[count];
        Arrays.fill(roots, JsonbText.ROOT);
        Map<List<String>, int[]> starts = new HashMap<>(Map.of(List.of(), roots));
        locateMembers(List.of(), paths, (ObjectVector) documents, starts);
        return paths.stream().map(starts::get).toArray(int[][]::new);
    }

    private static void locateMembers(
            List<String> parent,
            List<List<String>> paths,
            ObjectVector documents,
            Map<List<String>, int[]> starts) {
        List<List<String>> members =
                paths.stream()
                        .filter(
                                path ->
                                        path.size() > parent.size()
                                                && path.subList(0, parent.size()).equals(parent))
                        .map(path -> path.subList(0, parent.size() + 1))
                        .distinct()
                        .toList();
        if (members.isEmpty()) {
            return;
        }
        byte[][] keys =
                members.stream()
                        .map(path -> JsonbText.quoted(path.getLast()))
                        .toArray(byte[][]::new);
        int[] objects = requireNonNull(starts.get(parent));
        int[][] places = new int[keys.length][objects.length];
        int[] found = new int[keys.length];
        for (int row = 0; row < objects.length; row++) {
            if (documents.held(row) instanceof JsonbText text) {
                text.members(objects[row], keys, found);
                for (int key = 0; key < found.length; key++) {
                    places[key][row] = found[key];
                }
            }
        }
        for (int key = 0; key < keys.length; key++) {
            starts.put(members.get(key), places[key]);
            locateMembers(members.get(key), paths, documents, starts);
        }
    }

    /// The values that are numbers, and null for the others.
    public Vector numbers(int count) {
        if (numbers.size() == 0) {
            return VectorBuilder.repeat(SqlType.NUMERIC, null, count);
        }
        while (numbers.size() < count) {
            numbers.appendNull();
        }
        return numbers.build();
    }

    /// As `->` gives it.
    public Vector values(Vector documents, int count) {
        VectorBuilder values = VectorBuilder.of(SqlType.JSONB);
        for (int row = 0; row < count; row++) {
            Object document = ((ObjectVector) documents).held(row);
            if (document instanceof JsonbText text) {
                int start = startIn(text);
                values.append(start == JsonbText.ABSENT ? null : text.valueAt(start));
            } else {
                values.append(valueIn((Jsonb) document));
            }
        }
        return values.build();
    }

    private Vector read(Vector documents, int count, int @Nullable [] starts) {
        boolean withNumbers = starts != null;
        texts.clear();
        numbers.clear();
        for (int row = 0; row < count; row++) {
            Object document = ((ObjectVector) documents).held(row);
            if (document instanceof JsonbText text) {
                int start = starts != null ? starts[row] : startIn(text);
                addText(text.textAt(start));
                if (withNumbers) {
                    addNumber(row, text.numberAt(start));
                }
            } else {
                Jsonb value = valueIn((Jsonb) document);
                addText(value == null ? null : value.asText());
                if (withNumbers) {
                    addNumber(row, value instanceof Jsonb.JsonNumber(var number) ? number : null);
                }
            }
        }
        return texts.build();
    }

    private void addText(@Nullable Bytes text) {
        if (text == null) {
            texts.appendNull();
        } else {
            texts.appendBytes(text);
        }
    }

    /// Nulls wait for a number to follow them, since most fields have none.
    private void addNumber(int row, @Nullable Numeric number) {
        if (number != null) {
            while (numbers.size() < row) {
                numbers.appendNull();
            }
            numbers.append(number);
        }
    }

    private int startIn(JsonbText document) {
        int start = JsonbText.ROOT;
        for (byte[] key : quotedKeys) {
            start = document.member(start, key);
        }
        return start;
    }

    private @Nullable Jsonb valueIn(@Nullable Jsonb document) {
        Jsonb value = document;
        for (int depth = 0; value != null && depth < keys.length; depth++) {
            value = value.field(keys[depth]);
        }
        return value;
    }
}

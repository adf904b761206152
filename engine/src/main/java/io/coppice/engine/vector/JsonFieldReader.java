package io.coppice.engine.vector;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.JsonbText;
import io.coppice.engine.types.SqlType;
import java.util.List;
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
        return read(documents, count, false);
    }

    /// As [#texts], and also makes [#numbers] ready.
    public Vector textsAndNumbers(Vector documents, int count) {
        return read(documents, count, true);
    }

    /// The values that are numbers, and null for the others.
    public Vector numbers() {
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

    private Vector read(Vector documents, int count, boolean withNumbers) {
        texts.clear();
        numbers.clear();
        for (int row = 0; row < count; row++) {
            Object document = ((ObjectVector) documents).held(row);
            if (document instanceof JsonbText text) {
                int start = startIn(text);
                addText(text.textAt(start));
                if (withNumbers) {
                    numbers.append(text.numberAt(start));
                }
            } else {
                Jsonb value = valueIn((Jsonb) document);
                addText(value == null ? null : value.asText());
                if (withNumbers) {
                    numbers.append(value instanceof Jsonb.JsonNumber(var number) ? number : null);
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

package io.coppice.engine.types;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The key bytes of values that hold other values.
///
///     array = item* 0 rank:u8 length:i32* lowerBound:i32*
///     row   = item* 0
///     item  = 1 value | 2 (a null)
///     jsonb = 0 (an empty array at the top) | node
///     node  = 1 | 2 string | 3 number | 4 boolean:u8 | 5 count:i32 node* | 6 count:i32 (string node)*
final class CompositeKeys {
    private static final int END = 0;
    private static final int VALUE = 1;
    private static final int NULL = 2;

    private static final int JSON_EMPTY_DOCUMENT = 0;
    private static final int JSON_NULL = 1;
    private static final int JSON_STRING = 2;
    private static final int JSON_NUMBER = 3;
    private static final int JSON_BOOLEAN = 4;
    private static final int JSON_ARRAY = 5;
    private static final int JSON_OBJECT = 6;

    private CompositeKeys() {}

    static void write(SqlArray array, KeyBuilder key) {
        for (Object element : array.elements()) {
            writeItem(array.elementType(), element, key);
        }
        key.putByte(END);
        key.putByte(array.dimensions().size());
        array.dimensions().forEach(dimension -> key.putInt(dimension.length()));
        array.dimensions().forEach(dimension -> key.putInt(dimension.lowerBound()));
    }

    static void write(SqlRow row, KeyBuilder key) {
        for (int field = 0; field < row.values().size(); field++) {
            writeItem(row.types().get(field), row.values().get(field), key);
        }
        key.putByte(END);
    }

    private static void writeItem(SqlType type, @Nullable Object value, KeyBuilder key) {
        key.putByte(value == null ? NULL : VALUE);
        if (value != null) {
            type.writeKey(value, key);
        }
    }

    static void write(Jsonb document, KeyBuilder key) {
        if (document instanceof Jsonb.JsonArray(var elements) && elements.isEmpty()) {
            key.putByte(JSON_EMPTY_DOCUMENT);
        } else {
            writeNode(document, key);
        }
    }

    private static void writeNode(Jsonb node, KeyBuilder key) {
        switch (node) {
            case Jsonb.JsonNull _ -> key.putByte(JSON_NULL);
            case Jsonb.JsonString _, Jsonb.JsonDateTime _ -> {
                key.putByte(JSON_STRING);
                key.putString(requireNonNull(node.asText()));
            }
            case Jsonb.JsonNumber(var number) -> {
                key.putByte(JSON_NUMBER);
                SqlType.NUMERIC.writeKey(number, key);
            }
            case Jsonb.JsonBoolean(var truth) -> {
                key.putByte(JSON_BOOLEAN);
                key.putByte(truth ? 1 : 0);
            }
            case Jsonb.JsonArray(var elements) -> {
                key.putByte(JSON_ARRAY);
                key.putInt(elements.size());
                for (Jsonb element : elements) {
                    writeNode(element, key);
                }
            }
            case Jsonb.JsonObject(var fields) -> {
                key.putByte(JSON_OBJECT);
                key.putInt(fields.size());
                for (Map.Entry<Bytes, Jsonb> field : fields.entrySet()) {
                    key.putString(field.getKey());
                    writeNode(field.getValue(), key);
                }
            }
        }
    }
}

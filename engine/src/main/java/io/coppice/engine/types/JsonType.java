package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/// `json` and `jsonpath`, which are held as text, and `jsonb`.
final class JsonType extends BuiltInType {
    private static final int VERSION = JsonbText.VERSION;

    JsonType(TypeKind kind) {
        super(kind);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return switch (kind()) {
            case JSON -> JsonReader.validate(text);
            case JSONB -> JsonReader.parse(text);
            default -> Bytes.of(new JsonPathReader(text.toString()).checkedPath().toString());
        };
    }

    @Override
    public Bytes format(Object value, TextContext context) {
        return value instanceof Bytes text ? text : super.format(value, context);
    }

    @Override
    public byte[] encode(Object value) {
        return kind() == TypeKind.JSON
                ? ((Bytes) value).toArray()
                : ((char) VERSION + value.toString()).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    Object receive(ByteBuffer in) {
        if (kind() != TypeKind.JSON && in.get() != VERSION) {
            throw BinaryFormat.malformed(this);
        }
        Bytes text = BinaryFormat.restAsText(in);
        // A path that format 1 stored may have a pattern that fails only when it is used.
        return kind() == TypeKind.JSONPATH
                ? Bytes.of(JsonPath.parse(text).toString())
                : read(text, TextContext.UTC);
    }

    @Override
    public boolean isComparable() {
        return kind() == TypeKind.JSONB;
    }

    @Override
    public boolean hasEqualForms() {
        return kind() == TypeKind.JSONB;
    }
}

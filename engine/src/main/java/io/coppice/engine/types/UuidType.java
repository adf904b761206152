package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `uuid`, held as its sixteen bytes.
final class UuidType extends BuiltInType {

    UuidType() {
        super(TypeKind.UUID);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return BinaryText.parseUuid(text.toString());
    }

    @Override
    public String toText(Object value, TextContext context) {
        return BinaryText.formatUuid((Bytes) value);
    }

    @Override
    public byte[] encode(Object value) {
        return ((Bytes) value).toArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        return Bytes.of(BinaryFormat.take(in, kind().widthBytes()));
    }
}

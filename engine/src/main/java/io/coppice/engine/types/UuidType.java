package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.time.ZoneId;

/// `uuid`, held as its sixteen bytes.
final class UuidType extends BuiltInType {

    UuidType() {
        super(TypeKind.UUID);
    }

    @Override
    Object read(Bytes text, TimeContext context) {
        return BinaryText.parseUuid(text.toString());
    }

    @Override
    public String toText(Object value, ZoneId zone) {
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

package io.coppice.engine.types;

import java.nio.ByteBuffer;
import java.time.ZoneId;

/// `inet` and `cidr`. See [Inet].
final class NetworkType extends BuiltInType {

    NetworkType(TypeKind kind) {
        super(kind);
    }

    @Override
    Object read(Bytes text, TimeContext context) {
        return Inet.parse(kind(), text.toString()).pack();
    }

    @Override
    public String toText(Object value, ZoneId zone) {
        Inet address = Inet.unpack((Bytes) value);
        return kind() == TypeKind.INET ? address.abbreviated() : address.toString();
    }

    @Override
    public byte[] encode(Object value) {
        return Inet.unpack((Bytes) value).encode(kind());
    }

    @Override
    Object receive(ByteBuffer in) {
        return Inet.read(this, in).pack();
    }
}

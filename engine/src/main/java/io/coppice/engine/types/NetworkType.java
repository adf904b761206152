package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `inet` and `cidr`. See [Inet].
final class NetworkType extends BuiltInType {

    NetworkType(TypeKind kind) {
        super(kind);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return Inet.parse(kind(), text.toString()).pack();
    }

    @Override
    public String toText(Object value, TextContext context) {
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

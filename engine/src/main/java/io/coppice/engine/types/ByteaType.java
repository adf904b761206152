package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `bytea`.
final class ByteaType extends BuiltInType {

    ByteaType() {
        super(TypeKind.BYTEA);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return BinaryText.parseBytea(text);
    }

    @Override
    public String toText(Object value, TextContext context) {
        return context.escapesBytea()
                ? BinaryText.escaped((Bytes) value, b -> b < ' ' || b > '~')
                : "\\x" + BinaryText.hex((Bytes) value);
    }

    @Override
    public byte[] encode(Object value) {
        return ((Bytes) value).toArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        return BinaryFormat.rest(in);
    }
}

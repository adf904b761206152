package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `boolean`.
final class BooleanType extends BuiltInType {
    private static final Bytes TRUE = Bytes.of("t");
    private static final Bytes FALSE = Bytes.of("f");

    BooleanType() {
        super(TypeKind.BOOL);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return TextFormat.parseBoolean(text.toString())
                .orElseThrow(() -> NumberText.invalid(kind(), text.toString()));
    }

    @Override
    public String toText(Object value, TextContext context) {
        return (Boolean) value ? "t" : "f";
    }

    @Override
    public Bytes format(Object value, TextContext context) {
        return (Boolean) value ? TRUE : FALSE;
    }

    @Override
    public byte[] encode(Object value) {
        return new byte[] {(byte) ((Boolean) value ? 1 : 0)};
    }

    @Override
    Object receive(ByteBuffer in) {
        return in.get() != 0;
    }

    @Override
    public long hash(Object value) {
        return Hashes.ofLong((Boolean) value ? 1 : 0);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        key.putLong((Boolean) value ? 1 : 0);
    }
}

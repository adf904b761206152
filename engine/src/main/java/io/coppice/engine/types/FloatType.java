package io.coppice.engine.types;

import java.nio.ByteBuffer;

/// `real` and `double precision`.
final class FloatType extends BuiltInType {

    FloatType(TypeKind kind) {
        super(kind);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return NumberText.parseFloat(kind(), text.toString());
    }

    @Override
    public String toText(Object value, TextContext context) {
        return NumberText.formatFloat(kind(), (Double) value, context.extraFloatDigits());
    }

    @Override
    public byte[] encode(Object value) {
        return kind() == TypeKind.FLOAT4
                ? ByteBuffer.allocate(4).putFloat(((Double) value).floatValue()).array()
                : ByteBuffer.allocate(8).putDouble((Double) value).array();
    }

    @Override
    Object receive(ByteBuffer in) {
        return kind() == TypeKind.FLOAT4 ? (double) in.getFloat() : in.getDouble();
    }

    @Override
    public int compare(Object left, Object right) {
        return Values.compareFloats((Double) left, (Double) right);
    }

    @Override
    public boolean hasEqualForms() {
        return true;
    }

    @Override
    public long hash(Object value) {
        return Hashes.ofDouble((Double) value);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        // Adding zero makes the two zeros one, and the bits make all NaNs one, above infinity.
        long bits = Double.doubleToLongBits((Double) value + 0.0);
        key.putLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    }
}

package io.coppice.engine.types;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;

/// `numeric`, whose modifier holds a precision and a scale.
final class NumericType extends BuiltInType {
    private static final int MAX_PRECISION = 1000;

    NumericType(int modifier) {
        super(TypeKind.NUMERIC, modifier);
    }

    @Override
    public SqlType withModifiers(List<Integer> written) {
        if (written.size() > 2) {
            throw invalidModifier("invalid type modifier");
        }
        int precision = written.getFirst();
        int scale = written.size() == 2 ? written.getLast() : 0;
        if (precision < 1 || precision > MAX_PRECISION) {
            throw invalidModifier("NUMERIC precision " + precision + " must be between 1 and 1000");
        }
        if (Math.abs(scale) > MAX_PRECISION) {
            throw invalidModifier("NUMERIC scale " + scale + " must be between -1000 and 1000");
        }
        return numeric(precision, scale);
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return NumberText.parseNumeric(text);
    }

    @Override
    public byte[] encode(Object value) {
        return NumericBinary.encode((Numeric) value);
    }

    @Override
    Object receive(ByteBuffer in) {
        return NumericBinary.read(in);
    }

    @Override
    public Object fit(Object value) {
        return Modifiers.fit(this, (Numeric) value);
    }

    @Override
    public boolean hasEqualForms() {
        return !hasModifier();
    }

    @Override
    public long hash(Object value) {
        return Hashes.ofNumeric((Numeric) value);
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        // A class, then for a finite value other than zero its exponent and significant digits.
        Numeric number = (Numeric) value;
        if (!number.isFinite()) {
            key.putByte(number.isNaN() ? 6 : 3 + 2 * number.signum());
            return;
        }
        key.putByte(3 + number.signum());
        if (number.signum() != 0) {
            BigDecimal magnitude = number.toBigDecimal().abs().stripTrailingZeros();
            int start = key.length();
            key.putLong((long) magnitude.precision() - magnitude.scale());
            magnitude.unscaledValue().toString().chars().forEach(key::putByte);
            key.putByte(0);
            if (number.signum() < 0) {
                key.invertFrom(start);
            }
        }
    }

    @Override
    public String toString() {
        return hasModifier() ? "numeric(" + precision() + "," + scale() + ")" : "numeric";
    }
}

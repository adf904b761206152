package io.coppice.datanode.key;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.EnumValue;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;

/// Writes one key at a time. No value's bytes are a prefix of another's, so values can follow each other.
final class KeyBuilder {
    private byte[] bytes = new byte[32];
    private int length;

    void clear() {
        length = 0;
    }

    int length() {
        return length;
    }

    byte[] array() {
        return bytes;
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, length);
    }

    void putByte(int value) {
        if (length == bytes.length) {
            bytes = Arrays.copyOf(bytes, length * 2);
        }
        bytes[length++] = (byte) value;
    }

    void putLong(long value) {
        long unsigned = value ^ Long.MIN_VALUE;
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            putByte((int) (unsigned >>> shift));
        }
    }

    /// Reverses the order of what was written from `start` on.
    void invertFrom(int start) {
        for (int i = start; i < length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
    }

    void put(SqlType type, Object value) {
        switch (value) {
            case Long integer -> putLong(integer);
            case Boolean truth -> putLong(truth ? 1 : 0);
            case Double real -> putDouble(real);
            case Numeric number -> putNumeric(number);
            case Bytes string ->
                    putString(
                            type.kind() == TypeKind.BPCHAR
                                    ? string.withoutTrailingSpaces()
                                    : string);
            case EnumValue label -> putLong(label.rank());
            case Interval span -> {
                putLong(span.wholeDays());
                putLong(span.microsOfDay());
            }
            default -> throw SqlError.unsupported("an index on type %s", type.displayName());
        }
    }

    /// Adding zero makes the two zeros one, and the bits make all NaNs one, above infinity.
    private void putDouble(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        putLong(bits < 0 ? bits ^ Long.MAX_VALUE : bits);
    }

    /// A class, then for a finite value other than zero its exponent and significant digits.
    private void putNumeric(Numeric value) {
        if (!value.isFinite()) {
            putByte(value.isNaN() ? 6 : 3 + 2 * value.signum());
            return;
        }
        putByte(3 + value.signum());
        if (value.signum() != 0) {
            BigDecimal magnitude = value.toBigDecimal().abs().stripTrailingZeros();
            int start = length;
            putLong((long) magnitude.precision() - magnitude.scale());
            magnitude.unscaledValue().toString().chars().forEach(this::putByte);
            putByte(0);
            if (value.signum() < 0) {
                invertFrom(start);
            }
        }
    }

    /// A zero byte is written as 0, 255, so that 0, 0 can end the string.
    private void putString(Bytes value) {
        for (int i = value.start(); i < value.end(); i++) {
            putByte(value.array()[i]);
            if (value.array()[i] == 0) {
                putByte(0xFF);
            }
        }
        putByte(0);
        putByte(0);
    }
}

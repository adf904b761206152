package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;

/// `bit` and `bit varying`, held as the digits of their text, which have the right order too.
final class BitType extends BuiltInType {
    private static final int MAX_LENGTH = 83_886_080;

    BitType(TypeKind kind, int modifier) {
        super(kind, modifier);
    }

    @Override
    public SqlType withModifiers(List<Integer> written) {
        int length = only(written);
        if (length < 1 || length > MAX_LENGTH) {
            throw invalidModifier(
                    "length for type "
                            + internalName()
                            + (length < 1
                                    ? " must be at least 1"
                                    : " cannot exceed " + MAX_LENGTH));
        }
        return withModifier(length);
    }

    @Override
    Object read(Bytes bytes, TextContext context) {
        String text = bytes.toString();
        boolean hex = text.startsWith("x") || text.startsWith("X");
        boolean marked = hex || text.startsWith("b") || text.startsWith("B");
        StringBuilder digits = new StringBuilder();
        for (int digit : text.substring(marked ? 1 : 0).codePoints().toArray()) {
            if (hex ? !HexFormat.isHexDigit(digit) : digit != '0' && digit != '1') {
                throw SqlError.of(
                        SqlState.INVALID_TEXT_REPRESENTATION,
                        "\"%s\" is not a valid %s digit",
                        Character.toString(digit),
                        hex ? "hexadecimal" : "binary");
            }
            for (int place = hex ? 3 : 0; place >= 0; place--) {
                digits.append(HexFormat.fromHexDigit(digit) >> place & 1);
            }
        }
        return Bytes.of(digits.toString());
    }

    @Override
    public Bytes format(Object value, TextContext context) {
        return (Bytes) value;
    }

    @Override
    public byte[] encode(Object value) {
        byte[] digits = ((Bytes) value).toArray();
        byte[] packed = new byte[Math.ceilDiv(digits.length, Byte.SIZE)];
        for (int i = 0; i < digits.length; i++) {
            packed[i / Byte.SIZE] |= (byte) ((digits[i] & 1) << (7 - i % Byte.SIZE));
        }
        return ByteBuffer.allocate(Integer.BYTES + packed.length)
                .putInt(digits.length)
                .put(packed)
                .array();
    }

    @Override
    Object receive(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0 || length > MAX_LENGTH) {
            throw SqlError.of(
                    SqlState.INVALID_BINARY_REPRESENTATION,
                    "invalid length in external bit string");
        }
        byte[] packed = BinaryFormat.take(in, Math.ceilDiv(length, Byte.SIZE));
        byte[] digits = new byte[length];
        for (int i = 0; i < length; i++) {
            digits[i] = (byte) ('0' + (packed[i / Byte.SIZE] >> (7 - i % Byte.SIZE) & 1));
        }
        return Bytes.of(digits);
    }

    @Override
    public Object fit(Object value) {
        int length = ((Bytes) value).length();
        if (hasModifier() && kind() == TypeKind.BIT && length != length()) {
            throw SqlError.of(
                    SqlState.STRING_DATA_LENGTH_MISMATCH,
                    "bit string length %d does not match type %s",
                    length,
                    this);
        }
        if (hasModifier() && length > length()) {
            throw SqlError.of(
                    SqlState.STRING_DATA_RIGHT_TRUNCATION, "bit string too long for type %s", this);
        }
        return value;
    }

    @Override
    public String toString() {
        return kind().displayName() + (hasModifier() ? "(" + length() + ")" : "");
    }
}

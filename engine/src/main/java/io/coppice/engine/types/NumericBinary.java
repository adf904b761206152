package io.coppice.engine.types;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/// The binary form of `numeric`: a count, a weight, a sign and a scale, then digits in base 10000.
final class NumericBinary {
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int POSITIVE_INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;
    private static final int BASE = 10_000;

    private NumericBinary() {}

    @SuppressWarnings("ByteBufferBackingArray") // The buffer is allocated whole by header.
    static byte[] encode(Numeric value) {
        if (!value.isFinite()) {
            return header(
                            0,
                            0,
                            value.isNaN()
                                    ? NAN
                                    : value.signum() > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY,
                            0)
                    .array();
        }
        if (value.signum() == 0) {
            return header(0, 0, 0, value.scale()).array();
        }
        BigDecimal magnitude = value.toBigDecimal().abs().stripTrailingZeros();
        String digits =
                magnitude
                        .setScale(4 * Math.ceilDiv(magnitude.scale(), 4), RoundingMode.UNNECESSARY)
                        .unscaledValue()
                        .toString();
        ByteBuffer out =
                header(
                        Math.ceilDiv(digits.length(), 4),
                        value.weight(),
                        value.signum() < 0 ? NEGATIVE : 0,
                        value.scale());
        for (int end = (digits.length() - 1) % 4 + 1; end <= digits.length(); end += 4) {
            out.putShort((short) Integer.parseInt(digits, Math.max(0, end - 4), end, 10));
        }
        return out.array();
    }

    static Numeric read(ByteBuffer in) {
        int count = in.getChar();
        int weight = in.getShort();
        int sign = in.getChar();
        int scale = in.getChar();
        BigInteger digits = BigInteger.ZERO;
        for (int i = 0; i < count; i++) {
            int digit = in.getChar();
            if (digit >= BASE) {
                throw BinaryFormat.malformed(SqlType.NUMERIC);
            }
            digits = digits.multiply(BigInteger.valueOf(BASE)).add(BigInteger.valueOf(digit));
        }
        BigDecimal magnitude =
                new BigDecimal(digits, 4 * (count - 1 - weight)).setScale(scale, RoundingMode.DOWN);
        return switch (sign) {
            case 0 -> Numeric.of(magnitude);
            case NEGATIVE -> Numeric.of(magnitude.negate());
            case NAN -> Numeric.NAN;
            case POSITIVE_INFINITY -> Numeric.POSITIVE_INFINITY;
            case NEGATIVE_INFINITY -> Numeric.NEGATIVE_INFINITY;
            default -> throw BinaryFormat.malformed(SqlType.NUMERIC);
        };
    }

    private static ByteBuffer header(int count, int weight, int sign, int scale) {
        return ByteBuffer.allocate(8 + 2 * count)
                .putShort((short) count)
                .putShort((short) weight)
                .putShort((short) sign)
                .putShort((short) scale);
    }
}

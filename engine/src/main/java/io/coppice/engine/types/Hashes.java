package io.coppice.engine.types;

import java.math.BigDecimal;

/// The 64-bit hash behind the default distribution and bloom filters. It is a stored format.
///
/// Values that are equal in SQL hash alike whatever their type: `7`, `7::bigint`, `7.0` and
/// `7::float8`; `-0` and `0`; `char(n)` values that differ in trailing spaces.
public final class Hashes {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /// A double holds every decimal of so many digits apart from all others.
    private static final int EXACT_DIGITS = 15;

    private Hashes() {}

    /// The SplitMix64 step.
    public static long ofLong(long value) {
        long hash = value + GOLDEN_RATIO;
        hash = (hash ^ (hash >>> 30)) * 0xBF58476D1CE4E5B9L;
        hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
        return hash ^ (hash >>> 31);
    }

    public static long ofBytes(Bytes bytes) {
        return ofBytes(bytes.array(), bytes.start(), bytes.end());
    }

    public static long ofBytes(byte[] array, int start, int end) {
        long hash = (long) end - start;
        int position = start;
        for (; position + Long.BYTES <= end; position += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ ByteWords.at(array, position)) * GOLDEN_RATIO, 29);
        }
        return ofLong(hash ^ ByteWords.head(array, position, end - position));
    }

    public static long ofDouble(double value) {
        long whole = (long) value;
        return ofLong((double) whole == value ? whole : Double.doubleToLongBits(value));
    }

    /// As [#ofNumeric]: the quotient of two exact doubles is the double nearest to the decimal.
    public static long ofDecimal(long unscaled, int scale) {
        return scale <= EXACT_DIGITS
                        && Math.abs((double) unscaled) < Numeric.powerOfTen(EXACT_DIGITS)
                ? ofDouble((double) unscaled / Numeric.powerOfTen(scale))
                : ofNumeric(Numeric.of(unscaled, scale));
    }

    static long ofNumeric(Numeric number) {
        if (!number.isFinite()) {
            return ofDouble(Double.parseDouble(number.toString()));
        }
        BigDecimal decimal = number.toBigDecimal().stripTrailingZeros();
        boolean isLong =
                decimal.scale() <= 0
                        && decimal.precision() - decimal.scale() <= 19
                        && decimal.toBigInteger().bitLength() < Long.SIZE;
        return isLong ? ofLong(decimal.longValue()) : ofDouble(decimal.doubleValue());
    }
}

package io.coppice.engine.hash;

import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import java.math.BigDecimal;

/// The 64-bit hash behind the default distribution and bloom filters. It is a stored format.
///
/// Values that are equal in SQL hash alike whatever their type: `7`, `7::bigint`, `7.0` and
/// `7::float8`; `-0` and `0`; `char(n)` values that differ in trailing spaces.
public final class ValueHash {

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /// A double holds every decimal of so many digits apart from all others.
    private static final int EXACT_DIGITS = 15;

    private ValueHash() {}

    /// The hash of a boxed value.
    public static long of(SqlType type, Object value) {
        return switch (value) {
            case Long integer -> ofLong(integer);
            case Boolean truth -> ofLong(truth ? 1 : 0);
            case Double real -> ofDouble(real);
            case Numeric number -> ofNumeric(number);
            case Bytes bytes ->
                    ofBytes(type.kind() == TypeKind.BPCHAR ? bytes.withoutTrailingSpaces() : bytes);
            default -> ofLong(value.hashCode());
        };
    }

    /// Hashes the first `count` rows into `hashes`. A null hashes to zero.
    public static void of(Vector vector, int count, long[] hashes) {
        SqlType type = vector.type();
        if (vector instanceof LongVector longs && type.representation() != Representation.FLOAT) {
            long[] values = longs.values();
            int scale = longs.scale();
            for (int row = 0; row < count; row++) {
                hashes[row] = scale == 0 ? ofLong(values[row]) : ofDecimal(values[row], scale);
            }
        } else {
            for (int row = 0; row < count; row++) {
                if (!vector.isNull(row)) {
                    hashes[row] =
                            of(
                                    type,
                                    vector instanceof StringVector strings
                                            ? strings.bytes(row)
                                            : vector.value(row));
                }
            }
        }
        boolean[] nulls = vector.nulls();
        for (int row = 0; nulls != null && row < count; row++) {
            hashes[row] = nulls[row] ? 0 : hashes[row];
        }
    }

    /// The SplitMix64 step.
    public static long ofLong(long value) {
        long hash = value + GOLDEN_RATIO;
        hash = (hash ^ (hash >>> 30)) * 0xBF58476D1CE4E5B9L;
        hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
        return hash ^ (hash >>> 31);
    }

    public static long ofBytes(Bytes bytes) {
        long hash = bytes.length();
        int position = bytes.start();
        for (; position + Long.BYTES <= bytes.end(); position += Long.BYTES) {
            hash =
                    Long.rotateLeft(
                            (hash ^ ByteWords.at(bytes.array(), position)) * GOLDEN_RATIO, 29);
        }
        return ofLong(hash ^ ByteWords.head(bytes.array(), position, bytes.end() - position));
    }

    private static long ofDouble(double value) {
        long whole = (long) value;
        return ofLong((double) whole == value ? whole : Double.doubleToLongBits(value));
    }

    /// As [#ofNumeric]: the quotient of two exact doubles is the double nearest to the decimal.
    private static long ofDecimal(long unscaled, int scale) {
        return scale <= EXACT_DIGITS
                        && Math.abs((double) unscaled) < Numeric.powerOfTen(EXACT_DIGITS)
                ? ofDouble((double) unscaled / Numeric.powerOfTen(scale))
                : ofNumeric(Numeric.of(unscaled, scale));
    }

    private static long ofNumeric(Numeric number) {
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

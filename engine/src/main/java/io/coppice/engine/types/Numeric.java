package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// An exact decimal number, NaN or an infinity. It is a scaled long while it fits one, and a quotient
/// may have 128 bits.
///
/// The scale is never negative and shows in the text form, but `1.0` equals `1.00`.
public final class Numeric implements Comparable<Numeric> {
    /// In sort order.
    private enum Form {
        NEGATIVE_INFINITY,
        FINITE,
        POSITIVE_INFINITY,
        NAN
    }

    public static final Numeric ZERO = of(0, 0);
    public static final Numeric ONE = of(1, 0);
    public static final Numeric NAN = new Numeric(Form.NAN, 0, 0, null);
    public static final Numeric POSITIVE_INFINITY = new Numeric(Form.POSITIVE_INFINITY, 0, 0, null);
    public static final Numeric NEGATIVE_INFINITY = new Numeric(Form.NEGATIVE_INFINITY, 0, 0, null);

    public static final int MAX_SCALE = 16_383;
    public static final int MAX_INTEGER_DIGITS = 131_072;
    private static final int MAX_DIVISION_SCALE = 1000;
    private static final int MIN_QUOTIENT_DIGITS = 16;
    private static final int MAX_LONG_POWER = 18;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MAX_LONG_POWER + 1).toArray();
    private static final double[] INVERSE_POWERS_OF_TEN =
            IntStream.range(0, 64).mapToDouble(exponent -> Math.pow(10, -exponent)).toArray();

    private final Form form;

    /// With `unscaled` as the lower half, the digits as 128 bits, unless they are `big`.
    private final long high;

    private final long unscaled;
    private final int scale;
    private final @Nullable BigDecimal big;

    private Numeric(Form form, long unscaled, int scale, @Nullable BigDecimal big) {
        this(form, unscaled >> 63, unscaled, scale, big);
    }

    private Numeric(Form form, long high, long unscaled, int scale, @Nullable BigDecimal big) {
        this.high = high;
        this.form = form;
        this.unscaled = unscaled;
        this.scale = scale;
        this.big = big;
    }

    public static Numeric of(long unscaled, int scale) {
        return scale >= 0 && scale <= MAX_SCALE
                ? new Numeric(Form.FINITE, unscaled, scale, null)
                : of(BigDecimal.valueOf(unscaled, scale));
    }

    /// A number of 128 bits, at a scale that a decimal may have.
    public static Numeric ofWide(long high, long low, int scale) {
        return new Numeric(Form.FINITE, high, low, scale, null);
    }

    public static Numeric of(long integer) {
        return of(integer, 0);
    }

    public static Numeric of(BigDecimal value) {
        // Counting the digits is slow, and there are fewer of them than bits.
        if ((long) value.unscaledValue().bitLength() - value.scale() > MAX_INTEGER_DIGITS
                && value.signum() != 0
                && (long) value.precision() - value.scale() > MAX_INTEGER_DIGITS) {
            throw overflow();
        }
        BigDecimal scaled =
                value.setScale(Math.clamp(value.scale(), 0, MAX_SCALE), RoundingMode.HALF_UP);
        BigInteger digits = scaled.unscaledValue();
        return digits.bitLength() < Long.SIZE
                ? new Numeric(Form.FINITE, digits.longValue(), scaled.scale(), null)
                : new Numeric(Form.FINITE, 0, scaled.scale(), scaled);
    }

    /// A float rounded to `digits` significant digits.
    public static Numeric ofDouble(double value, int digits) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? NAN : value > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY;
        }
        return of(
                new BigDecimal(value)
                        .round(new MathContext(digits, RoundingMode.HALF_EVEN))
                        .stripTrailingZeros());
    }

    public static SqlError overflow() {
        return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value overflows numeric format");
    }

    /// Ten to a power from 0 to 18.
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public boolean isFinite() {
        return form == Form.FINITE;
    }

    public boolean isNaN() {
        return form == Form.NAN;
    }

    /// Whether the value is exactly [#unscaledLong] over ten to the [#scale].
    public boolean fitsLong() {
        return form == Form.FINITE && isNarrow();
    }

    /// Whether it is [#highBits] times two to the 64th, plus [#unscaledLong] without sign, over ten to the [#scale].
    public boolean fits128Bits() {
        return form == Form.FINITE && big == null;
    }

    public long highBits() {
        return high;
    }

    private boolean isNarrow() {
        return big == null && high == unscaled >> 63;
    }

    public long unscaledLong() {
        return unscaled;
    }

    public int scale() {
        return scale;
    }

    /// The value, which must be finite.
    public BigDecimal toBigDecimal() {
        if (!isFinite()) {
            throw new IllegalStateException(this + " is not finite");
        }
        if (big != null) {
            return big;
        }
        return isNarrow()
                ? BigDecimal.valueOf(unscaled, scale)
                : new BigDecimal(
                        new BigInteger(
                                ByteBuffer.allocate(2 * Long.BYTES)
                                        .putLong(high)
                                        .putLong(unscaled)
                                        .array()),
                        scale);
    }

    public double toDouble() {
        return switch (form) {
            case FINITE -> toBigDecimal().doubleValue();
            case NAN -> Double.NaN;
            case POSITIVE_INFINITY -> Double.POSITIVE_INFINITY;
            case NEGATIVE_INFINITY -> Double.NEGATIVE_INFINITY;
        };
    }

    /// The sign, which is 0 for NaN.
    public int signum() {
        return switch (form) {
            case FINITE ->
                    big != null
                            ? big.signum()
                            : isNarrow() ? Long.signum(unscaled) : high < 0 ? -1 : 1;
            case NAN -> 0;
            case POSITIVE_INFINITY -> 1;
            case NEGATIVE_INFINITY -> -1;
        };
    }

    public Numeric negate() {
        if (fitsLong() && unscaled != Long.MIN_VALUE) {
            return of(-unscaled, scale);
        }
        return isFinite() ? of(toBigDecimal().negate()) : special(-toDouble());
    }

    public Numeric add(Numeric other) {
        if (fitsLong() && other.fitsLong() && scale == other.scale) {
            long sum = unscaled + other.unscaled;
            if (((unscaled ^ sum) & (other.unscaled ^ sum)) >= 0) {
                return of(sum, scale);
            }
        }
        if (fits128Bits() && other.fits128Bits()) {
            Numeric sum = scale >= other.scale ? plusCoarser(other) : other.plusCoarser(this);
            if (sum != null) {
                return sum;
            }
        }
        return bothFinite(other)
                ? of(toBigDecimal().add(other.toBigDecimal()))
                : special(standIn() + other.standIn());
    }

    /// The sum with a number of no greater scale, or null if it may not fit 128 bits.
    private @Nullable Numeric plusCoarser(Numeric other) {
        int shift = scale - other.scale;
        if (shift > MAX_LONG_POWER || high != (int) high || other.high != (int) other.high) {
            return null;
        }
        long power = POWERS_OF_TEN[shift];
        long upper = other.high * power;
        if (Math.multiplyHigh(other.high, power) != upper >> 63 || upper << 2 >> 2 != upper) {
            return null;
        }
        long low = unscaled + other.unscaled * power;
        long carry = Long.compareUnsigned(low, unscaled) < 0 ? 1 : 0;
        return ofWide(
                high + upper + Math.unsignedMultiplyHigh(other.unscaled, power) + carry,
                low,
                scale);
    }

    public Numeric subtract(Numeric other) {
        return add(other.negate());
    }

    public Numeric multiply(Numeric other) {
        if (fitsLong() && other.fitsLong()) {
            long product = unscaled * other.unscaled;
            if (Math.multiplyHigh(unscaled, other.unscaled) == product >> 63) {
                return of(product, scale + other.scale);
            }
        }
        return bothFinite(other)
                ? of(toBigDecimal().multiply(other.toBigDecimal()))
                : special(standIn() * other.standIn());
    }

    /// The quotient with at least 16 significant digits, and no fewer decimals than either operand.
    public Numeric divide(Numeric divisor) {
        checkDivisor(divisor);
        if (!bothFinite(divisor)) {
            return special(standIn() / divisor.standIn());
        }
        LongDivision division = new LongDivision();
        return fitsLong()
                        && divisor.fitsLong()
                        && division.divide(unscaled, scale, divisor.unscaled, divisor.scale)
                ? ofWide(division.high(), division.low(), division.scale())
                : divideBig(divisor);
    }

    private Numeric divideBig(Numeric divisor) {
        int leadsLower = leadingGroup() <= divisor.leadingGroup() ? 1 : 0;
        int wanted =
                divisionScale(
                        weight() - divisor.weight() - leadsLower, Math.max(scale, divisor.scale));
        return of(toBigDecimal().divide(divisor.toBigDecimal(), wanted, RoundingMode.HALF_UP));
    }

    public Numeric remainder(Numeric divisor) {
        checkDivisor(divisor);
        if (!bothFinite(divisor)) {
            return isFinite() && !divisor.isNaN() ? this : NAN;
        }
        return of(
                toBigDecimal()
                        .remainder(divisor.toBigDecimal())
                        .setScale(Math.max(scale, divisor.scale), RoundingMode.UNNECESSARY));
    }

    /// Rounds to `newScale` decimals; a negative scale rounds to tens, hundreds and so on.
    public Numeric round(int newScale, RoundingMode mode) {
        if (!isFinite() || newScale == scale) {
            return this;
        }
        int added = newScale - scale;
        if (isNarrow() && added > 0 && added <= MAX_LONG_POWER) {
            long product = unscaled * POWERS_OF_TEN[added];
            if (Math.multiplyHigh(unscaled, POWERS_OF_TEN[added]) == product >> 63) {
                return of(product, newScale);
            }
        }
        if (isNarrow() && newScale >= 0 && added < 0 && added >= -MAX_LONG_POWER) {
            return of(divideRounding(unscaled, POWERS_OF_TEN[-added], mode), newScale);
        }
        Numeric narrowed =
                big == null && newScale >= 0 && added < 0 && mode == RoundingMode.HALF_UP
                        ? LongDivision.round(high, unscaled, -added, newScale)
                        : null;
        return narrowed != null ? narrowed : of(toBigDecimal().setScale(newScale, mode));
    }

    /// @param divisor from 1 to ten to the 18th
    public static long divideRounding(long dividend, long divisor, RoundingMode mode) {
        long quotient = dividend / divisor;
        long rest = dividend - quotient * divisor;
        return quotient
                + switch (mode) {
                    case DOWN -> 0;
                    case FLOOR -> rest >> 63;
                    case CEILING -> -rest >>> 63;
                    case HALF_UP ->
                            ((divisor - 1 - 2 * rest) >>> 63) - ((divisor - 1 + 2 * rest) >>> 63);
                    default -> throw new IllegalArgumentException("SQL does not round " + mode);
                };
    }

    /// The value as a `numeric(precision, newScale)` column holds it.
    public Numeric fit(int precision, int newScale) {
        Numeric rounded = round(newScale, RoundingMode.HALF_UP);
        if (isNaN() || (isFinite() && rounded.isBelowPowerOfTen(precision - newScale))) {
            return rounded;
        }
        String limit = precision == newScale ? "1" : "10^" + (precision - newScale);
        throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow")
                .detail(
                        "A field with precision %d, scale %d %s.",
                        precision,
                        newScale,
                        isFinite()
                                ? "must round to an absolute value less than " + limit
                                : "cannot hold an infinite value");
    }

    private boolean isBelowPowerOfTen(int exponent) {
        int digits = exponent + scale;
        if (isNarrow() && digits >= 0) {
            return digits > MAX_LONG_POWER
                    || (unscaled < POWERS_OF_TEN[digits] && unscaled > -POWERS_OF_TEN[digits]);
        }
        return signum() == 0 || toBigDecimal().precision() <= digits;
    }

    private void checkDivisor(Numeric divisor) {
        if (!isNaN() && divisor.isFinite() && divisor.signum() == 0) {
            throw SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero");
        }
    }

    /// PostgreSQL estimates the quotient's size from the leading base-10000 digits.
    static int divisionScale(int quotientWeight, int leastScale) {
        return Math.min(
                Math.max(MIN_QUOTIENT_DIGITS - 4 * quotientWeight, leastScale), MAX_DIVISION_SCALE);
    }

    /// The power of 10000 of the leading group of four digits.
    public int weight() {
        return isNarrow() && unscaled != Long.MIN_VALUE
                ? weight(Math.abs(unscaled), scale)
                : Math.floorDiv(toBigDecimal().precision() - scale - 1, 4);
    }

    private static int weight(long magnitude, int scale) {
        return magnitude == 0 ? 0 : (LongDivision.digits(magnitude) - scale - 1) >> 2;
    }

    private int leadingGroup() {
        return toBigDecimal().abs().movePointLeft(4 * weight()).intValue();
    }

    /// Within a few units in the last place. It must fit 128 bits.
    private double approximation() {
        return approximation(high, unscaled, scale);
    }

    /// That of a number of 128 bits, or NaN if its scale is too great.
    public static double approximation(long high, long unscaled, int scale) {
        return scale >= INVERSE_POWERS_OF_TEN.length
                ? Double.NaN
                : ((double) (high - (unscaled >> 63)) * 0x1p64 + (double) unscaled)
                        * INVERSE_POWERS_OF_TEN[scale];
    }

    private boolean isApproximable() {
        return big == null && scale < INVERSE_POWERS_OF_TEN.length;
    }

    private boolean bothFinite(Numeric other) {
        return isFinite() && other.isFinite();
    }

    /// Beside NaN or an infinity only a finite operand's sign matters, and floats know the rules.
    private double standIn() {
        return isFinite() ? signum() : toDouble();
    }

    private static Numeric special(double result) {
        return ofDouble(result, 1);
    }

    @Override
    public int compareTo(Numeric other) {
        if (!bothFinite(other)) {
            return form.compareTo(other.form);
        }
        if (isApproximable() && other.isApproximable()) {
            double mine = approximation();
            double difference = mine - other.approximation();
            if (Math.abs(difference) > Math.abs(mine) * 1e-12) {
                return difference < 0 ? -1 : 1;
            }
        }
        if (isNarrow() && other.isNarrow() && scale == other.scale) {
            return Long.compare(unscaled, other.unscaled);
        }
        if (signum() != other.signum()) {
            return Integer.compare(signum(), other.signum());
        }
        return toBigDecimal().compareTo(other.toBigDecimal());
    }

    /// The same value at the smallest scale that holds it.
    public Numeric trimScale() {
        if (!isNarrow()) {
            return of(toBigDecimal().stripTrailingZeros());
        }
        long digits = unscaled;
        int decimals = scale;
        for (; decimals > 0 && digits % 10 == 0; decimals--) {
            digits /= 10;
        }
        return decimals == scale ? this : of(digits, decimals);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Numeric that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        Numeric trimmed = trimScale();
        return trimmed.fitsLong()
                ? 31 * Long.hashCode(trimmed.unscaled) + trimmed.scale
                : trimmed.toString().hashCode();
    }

    @Override
    public String toString() {
        return isFinite() ? toBigDecimal().toPlainString() : Double.toString(toDouble());
    }
}

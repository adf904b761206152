package io.coppice.engine.function.builtin;

import ch.obermuhlner.math.big.BigDecimalMath;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Numeric;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Operators and mathematical functions on `numeric`. An inexact result has at least 16 significant
/// digits, and no fewer decimals than its arguments.
public final class NumericArithmetic {
    private static final int SIGNIFICANT_DIGITS = 16;
    private static final int MAX_RESULT_SCALE = 1000;
    private static final int GUARD_DIGITS = 12;
    private static final int MAX_FACTORIAL = 32_177;
    private static final int MAX_EXPONENT = 6000;
    private static final double LOG10_OF_E = Math.log10(Math.E);

    private NumericArithmetic() {}

    @SqlFunction("+(numeric, numeric) numeric")
    public static Numeric add(Numeric a, Numeric b) {
        return a.add(b);
    }

    @SqlFunction("-(numeric, numeric) numeric")
    public static Numeric subtract(Numeric a, Numeric b) {
        return a.subtract(b);
    }

    @SqlFunction("*(numeric, numeric) numeric")
    public static Numeric multiply(Numeric a, Numeric b) {
        return a.multiply(b);
    }

    /// It has as many decimals as the bound that has more.
    @SqlFunction(
            value = "random(min numeric, max numeric) numeric",
            volatility = Volatility.VOLATILE)
    public static Numeric random(Numeric low, Numeric high) {
        if (!low.isFinite() || !high.isFinite()) {
            Numeric bad = low.isFinite() ? high : low;
            throw Errors.invalidArgument(
                    "%s bound cannot be %s",
                    low.isFinite() ? "upper" : "lower", bad.isNaN() ? "NaN" : "infinity");
        }
        if (low.compareTo(high) > 0) {
            throw Errors.invalidArgument("lower bound must be less than or equal to upper bound");
        }
        BigDecimal span = high.toBigDecimal().subtract(low.toBigDecimal());
        BigInteger steps;
        do {
            steps = new BigInteger(span.unscaledValue().bitLength(), ThreadLocalRandom.current());
        } while (steps.compareTo(span.unscaledValue()) > 0);
        return Numeric.of(low.toBigDecimal().add(new BigDecimal(steps, span.scale())));
    }

    @SqlFunction("/(numeric, numeric) numeric")
    public static Numeric divide(Numeric a, Numeric b) {
        return a.divide(b);
    }

    @SqlFunction("%(numeric, numeric) numeric")
    @SqlFunction("mod(numeric, numeric) numeric")
    public static Numeric remainder(Numeric a, Numeric b) {
        return a.remainder(b);
    }

    @SqlFunction("-(numeric) numeric")
    public static Numeric negate(Numeric a) {
        return a.negate();
    }

    @SqlFunction("+(numeric) numeric")
    public static Numeric plus(Numeric a) {
        return a;
    }

    @SqlFunction("abs(numeric) numeric")
    @SqlFunction("@(numeric) numeric")
    public static Numeric abs(Numeric a) {
        return a.signum() < 0 ? a.negate() : a;
    }

    @SqlFunction("sign(numeric) numeric")
    public static Numeric sign(Numeric a) {
        return a.isNaN() ? a : Numeric.of(a.signum());
    }

    @SqlFunction("div(numeric, numeric) numeric")
    public static Numeric quotient(Numeric a, Numeric b) {
        return a.isFinite() && b.isFinite() && b.signum() != 0
                ? Numeric.of(a.toBigDecimal().divide(b.toBigDecimal(), 0, RoundingMode.DOWN))
                : a.divide(b);
    }

    @SqlFunction(value = "round(numeric) numeric", monotonicIn = 0)
    public static Numeric round(Numeric a) {
        return round(a, 0);
    }

    @SqlFunction(value = "round(numeric, int4) numeric", monotonicIn = 0)
    public static Numeric round(Numeric a, long scale) {
        return a.round(clampScale(scale), RoundingMode.HALF_UP);
    }

    @SqlFunction(value = "trunc(numeric) numeric", monotonicIn = 0)
    public static Numeric trunc(Numeric a) {
        return trunc(a, 0);
    }

    @SqlFunction(value = "trunc(numeric, int4) numeric", monotonicIn = 0)
    public static Numeric trunc(Numeric a, long scale) {
        return a.round(clampScale(scale), RoundingMode.DOWN);
    }

    @SqlFunction(value = "floor(numeric) numeric", monotonicIn = 0)
    public static Numeric floor(Numeric a) {
        return a.round(0, RoundingMode.FLOOR);
    }

    @SqlFunction(value = "ceil(numeric) numeric", monotonicIn = 0)
    @SqlFunction(value = "ceiling(numeric) numeric", monotonicIn = 0)
    public static Numeric ceil(Numeric a) {
        return a.round(0, RoundingMode.CEILING);
    }

    @SqlFunction("scale(numeric) int4")
    public static @Nullable Long scale(Numeric a) {
        return a.isFinite() ? (long) a.scale() : null;
    }

    @SqlFunction("min_scale(numeric) int4")
    public static @Nullable Long minScale(Numeric a) {
        return scale(a.trimScale());
    }

    @SqlFunction("trim_scale(numeric) numeric")
    public static Numeric trimScale(Numeric a) {
        return a.trimScale();
    }

    @SqlFunction("sqrt(numeric) numeric")
    public static Numeric sqrt(Numeric a) {
        if (a.signum() < 0 || !a.isFinite()) {
            return Numeric.ofDouble(FloatArithmetic.sqrt(a.signum() < 0 ? -1 : a.toDouble()), 1);
        }
        return sqrt(a.toBigDecimal(), resultScale(2 * a.weight() + 1, a.scale()));
    }

    static Numeric sqrt(BigDecimal a, int scale) {
        // The root cut short at one more digit rounds as the true root does.
        BigInteger root = a.movePointRight(2 * (scale + 1)).toBigInteger().sqrt();
        return Numeric.of(new BigDecimal(root, scale + 1).setScale(scale, RoundingMode.HALF_UP));
    }

    @SqlFunction("exp(numeric) numeric")
    public static Numeric exp(Numeric a) {
        double exponent = a.toDouble();
        if (!a.isFinite()) {
            return Numeric.ofDouble(Math.exp(exponent), 1);
        }
        if (exponent >= MAX_EXPONENT) {
            throw Numeric.overflow();
        }
        double magnitude = exponent * LOG10_OF_E;
        return compute(
                magnitude,
                resultScale(magnitude, a.scale()),
                context -> BigDecimalMath.exp(a.toBigDecimal(), context));
    }

    @SqlFunction("ln(numeric) numeric")
    public static Numeric ln(Numeric a) {
        if (!isLoggable(a)) {
            return a;
        }
        int magnitude = magnitudeOfLn(a.toBigDecimal());
        return compute(
                magnitude,
                resultScale(magnitude, a.scale()),
                context -> BigDecimalMath.log(a.toBigDecimal(), context));
    }

    @SqlFunction("log(numeric) numeric")
    @SqlFunction("log10(numeric) numeric")
    public static Numeric log(Numeric a) {
        return log(Numeric.of(10), a);
    }

    @SqlFunction("log(numeric, numeric) numeric")
    public static Numeric log(Numeric base, Numeric a) {
        boolean hasFiniteBase = isLoggable(base);
        if (!isLoggable(a) || !hasFiniteBase) {
            return Numeric.ofDouble(Math.log(a.toDouble()) / Math.log(base.toDouble()), 1);
        }
        if (base.equals(Numeric.ONE)) {
            throw Errors.divisionByZero();
        }
        int magnitude = magnitudeOfLn(a.toBigDecimal()) - magnitudeOfLn(base.toBigDecimal());
        return compute(
                magnitude,
                resultScale(magnitude, Math.max(base.scale(), a.scale())),
                context ->
                        BigDecimalMath.log(a.toBigDecimal(), context)
                                .divide(BigDecimalMath.log(base.toBigDecimal(), context), context));
    }

    @SqlFunction("^(numeric, numeric) numeric")
    @SqlFunction("power(numeric, numeric) numeric")
    @SqlFunction("pow(numeric, numeric) numeric")
    public static Numeric power(Numeric base, Numeric exponent) {
        if (!base.isFinite() || !exponent.isFinite()) {
            return Numeric.ofDouble(FloatArithmetic.power(base.toDouble(), exponent.toDouble()), 1);
        }
        FloatArithmetic.checkPower(
                base.signum(), exponent.signum(), exponent.trimScale().scale() == 0);
        double magnitude =
                base.signum() == 0 ? 0 : exponent.toDouble() * log10(base.toBigDecimal().abs());
        if (magnitude > Numeric.MAX_INTEGER_DIGITS) {
            throw Numeric.overflow();
        }
        return compute(
                magnitude,
                resultScale(magnitude, Math.max(base.scale(), exponent.scale())),
                context ->
                        BigDecimalMath.pow(base.toBigDecimal(), exponent.toBigDecimal(), context));
    }

    @SqlFunction("gcd(numeric, numeric) numeric")
    public static Numeric gcd(Numeric a, Numeric b) {
        if (!a.isFinite() || !b.isFinite()) {
            return Numeric.NAN;
        }
        int scale = Math.max(a.scale(), b.scale());
        return Numeric.of(
                new BigDecimal(
                        a.toBigDecimal()
                                .setScale(scale)
                                .unscaledValue()
                                .gcd(b.toBigDecimal().setScale(scale).unscaledValue()),
                        scale));
    }

    @SqlFunction("lcm(numeric, numeric) numeric")
    public static Numeric lcm(Numeric a, Numeric b) {
        Numeric divisor = gcd(a, b);
        return divisor.isNaN() || divisor.signum() == 0
                ? divisor
                : abs(quotient(a, divisor).multiply(b))
                        .round(divisor.scale(), RoundingMode.HALF_UP);
    }

    @SqlFunction("factorial(int8) numeric")
    public static Numeric factorial(long n) {
        if (n < 0) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "factorial of a negative number is undefined");
        }
        if (n > MAX_FACTORIAL) {
            throw Numeric.overflow();
        }
        return Numeric.of(BigDecimalMath.factorial((int) n));
    }

    @SqlFunction("width_bucket(numeric, numeric, numeric, int4) int4")
    public static long widthBucket(Numeric value, Numeric low, Numeric high, long count) {
        if (count <= 0) {
            throw invalidBuckets("count must be greater than zero");
        }
        if (value.isNaN() || low.isNaN() || high.isNaN()) {
            throw invalidBuckets("operand, lower bound, and upper bound cannot be NaN");
        }
        if (!low.isFinite() || !high.isFinite()) {
            throw invalidBuckets("lower and upper bounds must be finite");
        }
        if (low.equals(high)) {
            throw invalidBuckets("lower bound cannot equal upper bound");
        }
        int direction = Integer.signum(high.compareTo(low));
        if (direction * Integer.signum(value.compareTo(low)) < 0) {
            return 0;
        }
        return Casts.toInt4(
                1
                        + (direction * Integer.signum(value.compareTo(high)) >= 0
                                ? count
                                : bucketsBelow(value, low, high, count)));
    }

    private static SqlError invalidBuckets(String fault) {
        return SqlError.of(SqlState.INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION, "%s", fault);
    }

    private static long bucketsBelow(Numeric value, Numeric low, Numeric high, long count) {
        return quotient(value.subtract(low).multiply(Numeric.of(count)), high.subtract(low))
                .unscaledLong();
    }

    /// Rounds to `scale` a result of about ten to the `magnitude`.
    private static Numeric compute(
            double magnitude, int scale, Function<MathContext, BigDecimal> function) {
        if (magnitude + scale < -GUARD_DIGITS / 2.0) {
            return Numeric.of(0, scale);
        }
        return Numeric.of(
                function.apply(new MathContext((int) magnitude + scale + GUARD_DIGITS))
                        .setScale(scale, RoundingMode.HALF_UP));
    }

    private static int resultScale(double magnitude, int argumentScale) {
        return Math.clamp(
                Math.max(SIGNIFICANT_DIGITS - (long) (int) magnitude, argumentScale),
                0,
                MAX_RESULT_SCALE);
    }

    private static boolean isLoggable(Numeric a) {
        return !a.isNaN() && FloatArithmetic.positive(a.signum()) > 0 && a.isFinite();
    }

    private static int magnitudeOfLn(BigDecimal a) {
        BigDecimal fromOne = a.subtract(BigDecimal.ONE).abs();
        if (fromOne.doubleValue() <= 0.1) {
            return fromOne.signum() == 0 ? 0 : BigDecimalMath.exponent(fromOne);
        }
        return (int) Math.log10(Math.abs(log10(a) / LOG10_OF_E));
    }

    private static double log10(BigDecimal positive) {
        return BigDecimalMath.exponent(positive)
                + Math.log10(BigDecimalMath.mantissa(positive).doubleValue());
    }

    private static int clampScale(long scale) {
        return Math.clamp(scale, -Numeric.MAX_INTEGER_DIGITS - 1, Numeric.MAX_SCALE);
    }
}

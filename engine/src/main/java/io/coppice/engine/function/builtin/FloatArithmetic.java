package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Numeric;
import java.util.concurrent.ThreadLocalRandom;

/// Floating-point operators and mathematical functions. Overflow and underflow are errors.
public final class FloatArithmetic {
    /// From here on, adding one to a square changes nothing.
    private static final double HUGE = 0x1p28;

    private FloatArithmetic() {}

    @SqlFunction("+(float8, float8) float8")
    @SqlFunction("+(float4, float8) float8")
    @SqlFunction("+(float8, float4) float8")
    public static double add(double a, double b) {
        return checked(a + b, Double.isInfinite(a) || Double.isInfinite(b), true);
    }

    @SqlFunction("-(float8, float8) float8")
    @SqlFunction("-(float4, float8) float8")
    @SqlFunction("-(float8, float4) float8")
    public static double subtract(double a, double b) {
        return add(a, -b);
    }

    @SqlFunction("*(float8, float8) float8")
    @SqlFunction("*(float4, float8) float8")
    @SqlFunction("*(float8, float4) float8")
    public static double multiply(double a, double b) {
        return checked(a * b, Double.isInfinite(a) || Double.isInfinite(b), a == 0 || b == 0);
    }

    @SqlFunction("/(float8, float8) float8")
    @SqlFunction("/(float4, float8) float8")
    @SqlFunction("/(float8, float4) float8")
    public static double divide(double a, double b) {
        if (b == 0 && !Double.isNaN(a)) {
            throw Errors.divisionByZero();
        }
        return checked(a / b, Double.isInfinite(a), a == 0 || Double.isInfinite(b));
    }

    @SqlFunction("+(float4, float4) float4")
    public static double addReals(double a, double b) {
        return Casts.toReal(a + b);
    }

    @SqlFunction("-(float4, float4) float4")
    public static double subtractReals(double a, double b) {
        return Casts.toReal(a - b);
    }

    @SqlFunction("*(float4, float4) float4")
    public static double multiplyReals(double a, double b) {
        return Casts.toReal(a * b);
    }

    @SqlFunction("/(float4, float4) float4")
    public static double divideReals(double a, double b) {
        return Casts.toReal(divide(a, b));
    }

    @SqlFunction("-(float4) float4")
    @SqlFunction("-(float8) float8")
    public static double negate(double a) {
        return -a;
    }

    @SqlFunction("+(float4) float4")
    @SqlFunction("+(float8) float8")
    public static double plus(double a) {
        return a;
    }

    @SqlFunction("abs(float4) float4")
    @SqlFunction("abs(float8) float8")
    @SqlFunction("@(float4) float4")
    @SqlFunction("@(float8) float8")
    public static double abs(double a) {
        return Math.abs(a);
    }

    @SqlFunction(value = "round(float8) float8", monotonicIn = 0)
    public static double round(double a) {
        return Math.rint(a);
    }

    @SqlFunction(value = "floor(float8) float8", monotonicIn = 0)
    public static double floor(double a) {
        return Math.floor(a);
    }

    @SqlFunction(value = "ceil(float8) float8", monotonicIn = 0)
    @SqlFunction(value = "ceiling(float8) float8", monotonicIn = 0)
    public static double ceil(double a) {
        return Math.ceil(a);
    }

    @SqlFunction(value = "trunc(float8) float8", monotonicIn = 0)
    public static double trunc(double a) {
        return a < 0 ? Math.ceil(a) : Math.floor(a);
    }

    @SqlFunction("sign(float8) float8")
    public static double sign(double a) {
        return a > 0 ? 1 : a < 0 ? -1 : 0;
    }

    @SqlFunction("sqrt(float8) float8")
    @SqlFunction("|/(float8) float8")
    public static double sqrt(double a) {
        if (a < 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                    "cannot take square root of a negative number");
        }
        return Math.sqrt(a);
    }

    @SqlFunction("cbrt(float8) float8")
    @SqlFunction("||/(float8) float8")
    public static double cbrt(double a) {
        return Math.cbrt(a);
    }

    @SqlFunction("^(float8, float8) float8")
    @SqlFunction("power(float8, float8) float8")
    @SqlFunction("pow(float8, float8) float8")
    public static double power(double base, double exponent) {
        checkPower(base, exponent, exponent == Math.rint(exponent) || Double.isNaN(exponent));
        boolean infinite = Double.isInfinite(base) || Double.isInfinite(exponent);
        return base == 1 || (base == -1 && infinite)
                ? 1
                : checked(Math.pow(base, exponent), infinite, infinite || base == 0);
    }

    @SqlFunction("exp(float8) float8")
    public static double exp(double a) {
        return checked(Math.exp(a), Double.isInfinite(a), Double.isInfinite(a));
    }

    @SqlFunction("ln(float8) float8")
    public static double ln(double a) {
        return Math.log(positive(a));
    }

    @SqlFunction("log(float8) float8")
    @SqlFunction("log10(float8) float8")
    public static double log10(double a) {
        return Math.log10(positive(a));
    }

    @SqlFunction("pi() float8")
    public static double pi() {
        return Math.PI;
    }

    @SqlFunction("degrees(float8) float8")
    public static double degrees(double a) {
        return divide(a, Math.PI / 180);
    }

    @SqlFunction("radians(float8) float8")
    public static double radians(double a) {
        return multiply(a, Math.PI / 180);
    }

    @SqlFunction("sin(float8) float8")
    public static double sin(double a) {
        return inDomain(a, Math.sin(a));
    }

    @SqlFunction("cos(float8) float8")
    public static double cos(double a) {
        return inDomain(a, Math.cos(a));
    }

    @SqlFunction("tan(float8) float8")
    public static double tan(double a) {
        return inDomain(a, Math.tan(a));
    }

    @SqlFunction("cot(float8) float8")
    public static double cot(double a) {
        return 1 / tan(a);
    }

    @SqlFunction("asin(float8) float8")
    public static double asin(double a) {
        return inDomain(a, Math.asin(a));
    }

    @SqlFunction("acos(float8) float8")
    public static double acos(double a) {
        return inDomain(a, Math.acos(a));
    }

    @SqlFunction("atan(float8) float8")
    public static double atan(double a) {
        return Math.atan(a);
    }

    @SqlFunction("atan2(float8, float8) float8")
    public static double atan2(double y, double x) {
        return Math.atan2(y, x);
    }

    @SqlFunction("sinh(float8) float8")
    public static double sinh(double a) {
        return Math.sinh(a);
    }

    @SqlFunction("cosh(float8) float8")
    public static double cosh(double a) {
        return Math.cosh(a);
    }

    @SqlFunction("tanh(float8) float8")
    public static double tanh(double a) {
        return Math.tanh(a);
    }

    @SqlFunction("asinh(float8) float8")
    public static double asinh(double a) {
        double size = Math.abs(a);
        return Math.copySign(
                size > HUGE
                        ? Math.log(size) + Math.log(2)
                        : Math.log1p(size + size * size / (1 + Math.sqrt(1 + size * size))),
                a);
    }

    @SqlFunction("acosh(float8) float8")
    public static double acosh(double a) {
        return inDomain(
                a,
                a < 1
                        ? Double.NaN
                        : a > HUGE
                                ? Math.log(a) + Math.log(2)
                                : Math.log1p(a - 1 + Math.sqrt((a - 1) * (a + 1))));
    }

    @SqlFunction("atanh(float8) float8")
    public static double atanh(double a) {
        return inDomain(a, Math.copySign(Math.log1p(2 * Math.abs(a) / (1 - Math.abs(a))) / 2, a));
    }

    @SqlFunction(
            value = "random_normal(mean float8 = 0, stddev float8 = 1) float8",
            volatility = Volatility.VOLATILE)
    public static double randomNormal(double mean, double deviation) {
        return mean + deviation * ThreadLocalRandom.current().nextGaussian();
    }

    @SqlFunction("width_bucket(float8, float8, float8, int4) int4")
    public static long widthBucket(double value, double low, double high, long count) {
        // Exact arithmetic checks the arguments and finds what is outside the bounds.
        long exact =
                NumericArithmetic.widthBucket(
                        Numeric.ofDouble(value, 17),
                        Numeric.ofDouble(low, 17),
                        Numeric.ofDouble(high, 17),
                        count);
        if (exact < 1 || exact > count) {
            return exact;
        }
        double share =
                Double.isInfinite(high - low)
                        ? (value / 2 - low / 2) / (high / 2 - low / 2)
                        : (value - low) / (high - low);
        return Math.min((long) (count * share), count - 1) + 1;
    }

    @SqlFunction(value = "random() float8", volatility = Volatility.VOLATILE)
    public static double random() {
        return ThreadLocalRandom.current().nextDouble();
    }

    @SqlFunction(value = "random(min int4, max int4) int4", volatility = Volatility.VOLATILE)
    @SqlFunction(value = "random(min int8, max int8) int8", volatility = Volatility.VOLATILE)
    public static long random(long low, long high) {
        if (low > high) {
            throw Errors.invalidArgument("lower bound must be less than or equal to upper bound");
        }
        var random = ThreadLocalRandom.current();
        return high < Long.MAX_VALUE
                ? random.nextLong(low, high + 1)
                : low > Long.MIN_VALUE ? random.nextLong(low - 1, high) + 1 : random.nextLong();
    }

    static double checked(double result, boolean mayBeInfinite, boolean mayBeZero) {
        if ((Double.isInfinite(result) && !mayBeInfinite) || (result == 0 && !mayBeZero)) {
            throw SqlError.of(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                    "value out of range: %s",
                    result == 0 ? "underflow" : "overflow");
        }
        return result;
    }

    static void checkPower(double base, double exponent, boolean integerExponent) {
        if (base == 0 && exponent < 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                    "zero raised to a negative power is undefined");
        }
        if (base < 0 && !integerExponent) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                    "a negative number raised to a non-integer power yields a complex result");
        }
    }

    static double positive(double a) {
        if (a <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_LOGARITHM,
                    "cannot take logarithm of %s",
                    a == 0 ? "zero" : "a negative number");
        }
        return a;
    }

    private static double inDomain(double argument, double result) {
        if (Double.isNaN(result) && !Double.isNaN(argument)) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
        }
        return result;
    }
}

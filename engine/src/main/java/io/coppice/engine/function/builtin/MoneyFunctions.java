package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.CastContext.ASSIGNMENT;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Numeric;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/// The arithmetic of `money`, whose values count cents.
public final class MoneyFunctions {
    private static final int SCALE = 2;
    private static final long CENTS = 100;

    private MoneyFunctions() {}

    @SqlCast(value = "int4, int8 -> money", context = ASSIGNMENT)
    public static long ofInteger(long amount) {
        return times(amount, CENTS);
    }

    @SqlCast(value = "numeric -> money", context = ASSIGNMENT)
    public static long ofNumeric(Numeric amount) {
        if (!amount.isFinite()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot convert %s to bigint",
                    amount.isNaN() ? "NaN" : "infinity");
        }
        BigDecimal rounded = amount.toBigDecimal().setScale(SCALE, RoundingMode.HALF_UP);
        BigInteger cents = rounded.unscaledValue();
        return checked(cents.longValue(), cents.bitLength() < Long.SIZE);
    }

    @SqlCast(value = "money -> numeric", context = ASSIGNMENT)
    public static Numeric toNumeric(long cents) {
        return Numeric.of(BigDecimal.valueOf(cents, SCALE));
    }

    @SqlFunction("+(money, money) money")
    public static long plus(long left, long right) {
        long sum = left + right;
        return checked(sum, (sum < left) == (right < 0));
    }

    @SqlFunction("-(money, money) money")
    public static long minus(long left, long right) {
        long difference = left - right;
        return checked(difference, (difference < left) == (right > 0));
    }

    @SqlFunction("*(money, int2) money")
    @SqlFunction("*(money, int4) money")
    @SqlFunction("*(money, int8) money")
    @SqlFunction("*(int2, money) money")
    @SqlFunction("*(int4, money) money")
    @SqlFunction("*(int8, money) money")
    public static long times(long left, long right) {
        long product = left * right;
        return checked(product, Math.multiplyHigh(left, right) == product >> (Long.SIZE - 1));
    }

    @SqlFunction("*(money, float4) money")
    @SqlFunction("*(money, float8) money")
    public static long timesFloat(long cents, double factor) {
        return rounded((double) cents * factor);
    }

    @SqlFunction("*(float4, money) money")
    @SqlFunction("*(float8, money) money")
    public static long floatTimes(double factor, long cents) {
        return timesFloat(cents, factor);
    }

    @SqlFunction("/(money, int2) money")
    @SqlFunction("/(money, int4) money")
    @SqlFunction("/(money, int8) money")
    public static long divide(long cents, long divisor) {
        checkDivisor((double) divisor);
        return divisor == -1 ? minus(0, cents) : cents / divisor;
    }

    @SqlFunction("/(money, float4) money")
    @SqlFunction("/(money, float8) money")
    public static long divideByFloat(long cents, double divisor) {
        return rounded((double) cents / checkDivisor(divisor));
    }

    @SqlFunction("/(money, money) float8")
    public static double ratio(long left, long right) {
        return (double) left / checkDivisor((double) right);
    }

    @SqlFunction("cashlarger(money, money) money")
    public static long larger(long left, long right) {
        return Math.max(left, right);
    }

    @SqlFunction("cashsmaller(money, money) money")
    public static long smaller(long left, long right) {
        return Math.min(left, right);
    }

    private static double checkDivisor(double divisor) {
        if (divisor == 0) {
            throw SqlError.of(SqlState.DIVISION_BY_ZERO, "division by zero");
        }
        return divisor;
    }

    private static long rounded(double cents) {
        return checked((long) Math.rint(cents), cents >= -0x1p63 && cents < 0x1p63);
    }

    private static long checked(long cents, boolean fits) {
        if (!fits) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "money out of range");
        }
        return cents;
    }
}

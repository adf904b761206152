package io.coppice.engine.function.builtin;

import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.TypeKind;

/// Integer operators. Every width is computed in a long and then checked against its own range.
public final class IntegerArithmetic {
    private IntegerArithmetic() {}

    @SqlFunction("+(int2, int2) int2")
    public static long add2(long a, long b) {
        return Casts.toInt2(a + b);
    }

    @SqlFunction("+(int4, int4) int4")
    public static long add4(long a, long b) {
        return Casts.toInt4(a + b);
    }

    @SqlFunction("+(int8, int8) int8")
    public static long add8(long a, long b) {
        long sum = a + b;
        return unless(((a ^ sum) & (b ^ sum)) < 0, sum);
    }

    @SqlFunction(value = "-(int2, int2) int2", monotonicIn = 0)
    public static long subtract2(long a, long b) {
        return Casts.toInt2(a - b);
    }

    @SqlFunction(value = "-(int4, int4) int4", monotonicIn = 0)
    public static long subtract4(long a, long b) {
        return Casts.toInt4(a - b);
    }

    @SqlFunction(value = "-(int8, int8) int8", monotonicIn = 0)
    public static long subtract8(long a, long b) {
        long difference = a - b;
        return unless(((a ^ b) & (a ^ difference)) < 0, difference);
    }

    @SqlFunction("*(int2, int2) int2")
    public static long multiply2(long a, long b) {
        return Casts.toInt2(a * b);
    }

    @SqlFunction("*(int4, int4) int4")
    public static long multiply4(long a, long b) {
        return Casts.toInt4(a * b);
    }

    @SqlFunction("*(int8, int8) int8")
    public static long multiply8(long a, long b) {
        return unless(Math.multiplyHigh(a, b) != (a * b) >> 63, a * b);
    }

    @SqlFunction("/(int2, int2) int2")
    public static long divide2(long a, long b) {
        return Casts.toInt2(a / nonZero(b));
    }

    @SqlFunction("/(int4, int4) int4")
    public static long divide4(long a, long b) {
        return b == -1 ? negate4(a) : (int) a / (int) nonZero(b);
    }

    @SqlFunction("/(int8, int8) int8")
    public static long divide8(long a, long b) {
        return b == -1 ? negate8(a) : a / nonZero(b);
    }

    @SqlFunction("%(int2, int2) int2")
    @SqlFunction("%(int4, int4) int4")
    @SqlFunction("mod(int2, int2) int2")
    @SqlFunction("mod(int4, int4) int4")
    public static long remainder4(long a, long b) {
        return (int) a % (int) nonZero(b);
    }

    @SqlFunction("%(int8, int8) int8")
    @SqlFunction("mod(int8, int8) int8")
    public static long remainder8(long a, long b) {
        return a % nonZero(b);
    }

    @SqlFunction("-(int2) int2")
    public static long negate2(long a) {
        return Casts.toInt2(-a);
    }

    @SqlFunction("-(int4) int4")
    public static long negate4(long a) {
        return Casts.toInt4(-a);
    }

    @SqlFunction("-(int8) int8")
    public static long negate8(long a) {
        return subtract8(0, a);
    }

    @SqlFunction("+(int2) int2")
    @SqlFunction("+(int4) int4")
    @SqlFunction("+(int8) int8")
    public static long plus(long a) {
        return a;
    }

    @SqlFunction("abs(int2) int2")
    @SqlFunction("@(int2) int2")
    public static long abs2(long a) {
        return Casts.toInt2(Math.abs(a));
    }

    @SqlFunction("abs(int4) int4")
    @SqlFunction("@(int4) int4")
    public static long abs4(long a) {
        return Casts.toInt4(Math.abs(a));
    }

    @SqlFunction("abs(int8) int8")
    @SqlFunction("@(int8) int8")
    public static long abs8(long a) {
        return a < 0 ? negate8(a) : a;
    }

    @SqlFunction("&(int2, int2) int2")
    @SqlFunction("&(int4, int4) int4")
    @SqlFunction("&(int8, int8) int8")
    public static long and(long a, long b) {
        return a & b;
    }

    @SqlFunction("|(int2, int2) int2")
    @SqlFunction("|(int4, int4) int4")
    @SqlFunction("|(int8, int8) int8")
    public static long or(long a, long b) {
        return a | b;
    }

    @SqlFunction("#(int2, int2) int2")
    @SqlFunction("#(int4, int4) int4")
    @SqlFunction("#(int8, int8) int8")
    public static long xor(long a, long b) {
        return a ^ b;
    }

    @SqlFunction("~(int2) int2")
    @SqlFunction("~(int4) int4")
    @SqlFunction("~(int8) int8")
    public static long not(long a) {
        return ~a;
    }

    @SqlFunction("<<(int2, int4) int2")
    public static long shiftLeft2(long a, long bits) {
        return (short) ((int) a << (int) bits);
    }

    @SqlFunction("<<(int4, int4) int4")
    public static long shiftLeft4(long a, long bits) {
        return (int) (a << (bits & 31));
    }

    @SqlFunction("<<(int8, int4) int8")
    public static long shiftLeft8(long a, long bits) {
        return a << bits;
    }

    @SqlFunction(">>(int2, int4) int2")
    @SqlFunction(">>(int4, int4) int4")
    public static long shiftRight4(long a, long bits) {
        return a >> (bits & 31);
    }

    @SqlFunction(">>(int8, int4) int8")
    public static long shiftRight8(long a, long bits) {
        return a >> bits;
    }

    @SqlFunction("gcd(int4, int4) int4")
    public static long gcd4(long a, long b) {
        return Casts.toInt4(gcd8(a, b));
    }

    @SqlFunction("gcd(int8, int8) int8")
    public static long gcd8(long a, long b) {
        return b == 0 ? abs8(a) : gcd8(b, a % b);
    }

    @SqlFunction("lcm(int4, int4) int4")
    public static long lcm4(long a, long b) {
        return Casts.toInt4(lcm8(a, b));
    }

    @SqlFunction("lcm(int8, int8) int8")
    public static long lcm8(long a, long b) {
        return a == 0 || b == 0 ? 0 : abs8(multiply8(a / gcd8(a, b), b));
    }

    private static long unless(boolean overflowed, long result) {
        if (overflowed) {
            throw Errors.outOfRange(TypeKind.INT8);
        }
        return result;
    }

    private static long nonZero(long divisor) {
        if (divisor == 0) {
            throw Errors.divisionByZero();
        }
        return divisor;
    }
}

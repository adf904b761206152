package io.coppice.engine.function.builtin;

import io.coppice.engine.function.SqlFunction;
import org.apache.commons.numbers.gamma.Erf;
import org.apache.commons.numbers.gamma.Erfc;
import org.apache.commons.numbers.gamma.Gamma;
import org.apache.commons.numbers.gamma.LogGamma;

/// The error function and the gamma function.
public final class SpecialFunctions {
    private SpecialFunctions() {}

    @SqlFunction("erf(float8) float8")
    public static double erf(double x) {
        return Erf.value(x);
    }

    @SqlFunction("erfc(float8) float8")
    public static double erfc(double x) {
        return Erfc.value(x);
    }

    @SqlFunction("gamma(float8) float8")
    public static double gamma(double x) {
        if (Double.isNaN(x) || x == Double.POSITIVE_INFINITY) {
            return x;
        }
        return FloatArithmetic.checked(
                isPole(x) ? Double.POSITIVE_INFINITY : Gamma.value(x), false, false);
    }

    /// The logarithm of the gamma function's absolute value.
    @SqlFunction("lgamma(float8) float8")
    public static double logGamma(double x) {
        if (!Double.isFinite(x)) {
            return Math.abs(x);
        }
        return FloatArithmetic.checked(
                isPole(x) ? Double.POSITIVE_INFINITY : LogGamma.value(x), false, true);
    }

    private static boolean isPole(double x) {
        return x <= 0 && x == Math.rint(x);
    }
}

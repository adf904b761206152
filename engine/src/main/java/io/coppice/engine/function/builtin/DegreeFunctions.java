package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;

/// Trigonometry in degrees. It is exact where a result is a half, a whole or a multiple of 15 degrees.
public final class DegreeFunctions {
    private DegreeFunctions() {}

    @SqlFunction("sind(float8) float8")
    public static double sine(double degrees) {
        double angle = reduced(degrees);
        return Math.signum(degrees)
                * (angle > 180 ? -1 : 1)
                * firstQuadrantSine(toFirstQuadrant(angle));
    }

    @SqlFunction("cosd(float8) float8")
    public static double cosine(double degrees) {
        double angle = reduced(degrees);
        return (angle > 90 && angle < 270 ? -1 : 1) * firstQuadrantCosine(toFirstQuadrant(angle));
    }

    /// Adding zero turns a negative zero into a plain one.
    @SqlFunction("tand(float8) float8")
    public static double tangent(double degrees) {
        return sine(degrees) / cosine(degrees) / (sine(45) / cosine(45)) + 0.0;
    }

    @SqlFunction("cotd(float8) float8")
    public static double cotangent(double degrees) {
        return cosine(degrees) / sine(degrees) / (cosine(45) / sine(45)) + 0.0;
    }

    @SqlFunction("asind(float8) float8")
    public static double arcSine(double value) {
        double size = Math.abs(checked(value, 1));
        return Math.copySign(
                size <= 0.5
                        ? Math.asin(size) / Math.asin(0.5) * 30
                        : 90 - Math.acos(size) / Math.acos(0.5) * 60,
                value);
    }

    @SqlFunction("acosd(float8) float8")
    public static double arcCosine(double value) {
        return checked(value, 1) > 0.5
                ? Math.acos(value) / Math.acos(0.5) * 60
                : 90 - arcSine(value);
    }

    @SqlFunction("atand(float8) float8")
    public static double arcTangent(double value) {
        return Math.atan(value) / Math.atan(1) * 45;
    }

    @SqlFunction("atan2d(float8, float8) float8")
    public static double angle(double y, double x) {
        return Math.atan2(y, x) / Math.atan(1) * 45;
    }

    private static double reduced(double degrees) {
        return Math.abs(checked(degrees, Double.MAX_VALUE)) % 360;
    }

    private static double toFirstQuadrant(double angle) {
        double half = angle > 180 ? 360 - angle : angle;
        return half > 90 ? 180 - half : half;
    }

    private static double firstQuadrantSine(double angle) {
        return angle <= 30
                ? Math.sin(Math.toRadians(angle)) / Math.sin(Math.toRadians(30)) / 2
                : firstQuadrantCosine(90 - angle);
    }

    private static double firstQuadrantCosine(double angle) {
        return angle > 60
                ? firstQuadrantSine(90 - angle)
                : 1
                        - (1 - Math.cos(Math.toRadians(angle)))
                                / (1 - Math.cos(Math.toRadians(60)))
                                / 2;
    }

    private static double checked(double value, double limit) {
        if (Math.abs(value) > limit) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
        }
        return value;
    }
}

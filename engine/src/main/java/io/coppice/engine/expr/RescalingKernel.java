package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// Rounds and casts decimals that are held in longs. Whatever may fail is left to the exact function.
///
/// @param limit results lie strictly between this and its negative
record RescalingKernel(SqlType type, int scale, RoundingMode mode, long limit) implements Kernel {
    private static final int MAX_DIGITS = 18;

    static @Nullable Kernel of(Expr.Call call) {
        SqlType type = call.type();
        return switch (call.signature()) {
            case "round(numeric)" -> to(type, 0, RoundingMode.HALF_UP);
            case "trunc(numeric)" -> to(type, 0, RoundingMode.DOWN);
            case "floor(numeric)" -> to(type, 0, RoundingMode.FLOOR);
            case "ceil(numeric)", "ceiling(numeric)" -> to(type, 0, RoundingMode.CEILING);
            case "round(numeric,int4)" -> to(type, placesOf(call), RoundingMode.HALF_UP);
            case "trunc(numeric,int4)" -> to(type, placesOf(call), RoundingMode.DOWN);
            case "cast(numeric->int8)" -> to(type, 0, RoundingMode.HALF_UP);
            case "cast(numeric->int4)" ->
                    new RescalingKernel(type, 0, RoundingMode.HALF_UP, Integer.MAX_VALUE);
            case "cast(numeric->numeric)" ->
                    type.hasModifier() && type.scale() >= 0 && type.scale() <= MAX_DIGITS
                            ? new RescalingKernel(
                                    type,
                                    type.scale(),
                                    RoundingMode.HALF_UP,
                                    Numeric.powerOfTen(Math.min(type.precision(), MAX_DIGITS)))
                            : null;
            default -> null;
        };
    }

    private static long placesOf(Expr.Call call) {
        return call.arguments().getLast() instanceof Expr.Constant(_, Long places) ? places : -1;
    }

    private static @Nullable Kernel to(SqlType type, long scale, RoundingMode mode) {
        return scale < 0 || scale > MAX_DIGITS
                ? null
                : new RescalingKernel(type, (int) scale, mode, Long.MAX_VALUE);
    }

    @Override
    public @Nullable LongVector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        if (!(inputs[0] instanceof LongVector input)
                || Math.abs(input.scale() - scale) > MAX_DIGITS) {
            return null;
        }
        long[] values = input.values();
        long[] out = buffer.longs(count);
        long factor = Numeric.powerOfTen(Math.abs(input.scale() - scale));
        long largest = 0;
        if (input.scale() > scale) {
            for (int row = 0; row < count; row++) {
                out[row] = Numeric.divideRounding(values[row], factor, mode);
                largest = Math.max(largest, Math.abs(out[row]));
            }
        } else if (DecimalKernel.magnitudeBits(values, count)
                < Long.numberOfLeadingZeros(factor) - 1) {
            for (int row = 0; row < count; row++) {
                out[row] = values[row] * factor;
                largest = Math.max(largest, Math.abs(out[row]));
            }
        } else {
            return null;
        }
        return largest < limit ? new LongVector(type, out, nulls, scale) : null;
    }
}

package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Exact decimal arithmetic on scaled longs. Each loop also gathers the magnitudes of its operands,
/// which proves afterwards that nothing overflowed; failing that, the exact function runs instead.
public final class DecimalKernel {
    private static final int MAX_RESCALE = 18;
    private static final int EXACT_FLOAT_BITS = 53;

    private enum Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        NEGATE,
        ABSOLUTE,
        TO_FLOAT,
        FROM_INTEGER
    }

    private DecimalKernel() {}

    static @Nullable Kernel of(Expr.Call call) {
        Operation operation =
                switch (call.signature()) {
                    case "+(numeric,numeric)" -> Operation.ADD;
                    case "-(numeric,numeric)" -> Operation.SUBTRACT;
                    case "*(numeric,numeric)" -> Operation.MULTIPLY;
                    case "-(numeric)" -> Operation.NEGATE;
                    case "abs(numeric)" -> Operation.ABSOLUTE;
                    case "cast(numeric->float8)" -> Operation.TO_FLOAT;
                    case "cast(int2->numeric)", "cast(int4->numeric)", "cast(int8->numeric)" ->
                            call.type().hasModifier() ? null : Operation.FROM_INTEGER;
                    default -> null;
                };
        return operation == null
                ? null
                : (inputs, nulls, count, buffer) -> apply(operation, inputs, nulls, count, buffer);
    }

    /// The result, or null if it might not be exact.
    private static @Nullable LongVector apply(
            Operation operation,
            Vector[] inputs,
            boolean @Nullable [] nulls,
            int count,
            VectorBuffer buffer) {
        if (!(inputs[0] instanceof LongVector left
                && inputs[inputs.length - 1] instanceof LongVector right)) {
            return null;
        }
        if (operation == Operation.FROM_INTEGER) {
            return left.withType(SqlType.NUMERIC);
        }
        long[] out = buffer.longs(count);
        if (inputs.length == 1) {
            return applyToOne(operation, left, count, out);
        }
        int scale =
                operation == Operation.MULTIPLY
                        ? left.scale() + right.scale()
                        : Math.max(left.scale(), right.scale());
        boolean exact =
                operation == Operation.MULTIPLY
                        ? scale <= Numeric.MAX_SCALE
                                && multiply(left.values(), right.values(), count, out)
                        : combine(left, right, operation == Operation.ADD ? 1 : -1, count, out);
        return exact ? new LongVector(SqlType.NUMERIC, out, nulls, scale) : null;
    }

    private static @Nullable LongVector applyToOne(
            Operation operation, LongVector input, int count, long[] out) {
        long[] values = input.values();
        if (magnitudeBits(values, count) > EXACT_FLOAT_BITS || input.scale() > MAX_RESCALE) {
            return null;
        }
        if (operation == Operation.TO_FLOAT) {
            // Both operands are exact as floats, so the quotient is the nearest one.
            double divisor = (double) Numeric.powerOfTen(input.scale());
            for (int i = 0; i < count; i++) {
                out[i] = Double.doubleToRawLongBits((double) values[i] / divisor);
            }
            return new LongVector(SqlType.FLOAT8, out, input.nulls());
        }
        for (int i = 0; i < count; i++) {
            out[i] = operation == Operation.NEGATE ? -values[i] : Math.abs(values[i]);
        }
        return new LongVector(SqlType.NUMERIC, out, input.nulls(), input.scale());
    }

    /// Writes `left + sign * right` at the larger scale, and says whether that is exact.
    static boolean combine(LongVector left, LongVector right, int sign, int count, long[] out) {
        int shift = left.scale() - right.scale();
        if (Math.abs(shift) > MAX_RESCALE) {
            return false;
        }
        long leftFactor = Numeric.powerOfTen(Math.max(0, -shift));
        long rightFactor = Numeric.powerOfTen(Math.max(0, shift));
        long signedFactor = sign * rightFactor;
        long[] a = left.values();
        long[] b = right.values();
        for (int i = 0; i < count; i++) {
            out[i] = a[i] * leftFactor + b[i] * signedFactor;
        }
        return magnitudeBits(a, count) + bits(leftFactor) < Long.SIZE - 2
                && magnitudeBits(b, count) + bits(rightFactor) < Long.SIZE - 2;
    }

    private static boolean multiply(long[] a, long[] b, int count, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = a[i] * b[i];
        }
        return magnitudeBits(a, count) + magnitudeBits(b, count) < Long.SIZE - 1;
    }

    /// A number of bits `n` such that every value lies within plus or minus two to the `n`.
    public static int magnitudeBits(long[] values, int count) {
        long seen = 0;
        for (int i = 0; i < count; i++) {
            seen |= values[i] ^ (values[i] >> 63);
        }
        return bits(seen);
    }

    private static int bits(long magnitude) {
        return Long.SIZE - Long.numberOfLeadingZeros(magnitude);
    }
}

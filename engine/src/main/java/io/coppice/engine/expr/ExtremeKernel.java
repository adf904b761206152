package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// `greatest` and `least` of integers, times, or decimals of one scale. Both pass over nulls.
record ExtremeKernel(SqlType type, boolean greatest) implements Kernel {
    static @Nullable Kernel of(Expr.Call call) {
        Representation held = call.type().representation();
        boolean greatest = call.signature().startsWith("greatest(");
        return (greatest || call.signature().startsWith("least("))
                        && (held == Representation.INTEGER || held == Representation.NUMERIC)
                ? new ExtremeKernel(call.type(), greatest)
                : null;
    }

    @Override
    @SuppressWarnings(
            "ShortCircuitBoolean") // Nulls fall at random, so a branch would be mispredicted.
    public @Nullable LongVector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        if (!(inputs[0] instanceof LongVector first)) {
            return null;
        }
        long worst = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
        long[] best = buffer.longs(count);
        boolean[] allNull = buffer.flags(count);
        Arrays.fill(best, 0, count, worst);
        Arrays.fill(allNull, 0, count, true);
        for (Vector input : inputs) {
            if (!(input instanceof LongVector(_, long[] values, var inputNulls, int scale))
                    || scale != first.scale()) {
                return null;
            }
            for (int row = 0; row < count; row++) {
                boolean isNull = inputNulls != null && inputNulls[row];
                long value = isNull ? worst : values[row];
                best[row] = greatest ? Math.max(best[row], value) : Math.min(best[row], value);
                allNull[row] &= isNull;
            }
        }
        for (int row = 0; nulls != null && row < count; row++) {
            best[row] =
                    allNull[row]
                            ? 0
                            : best[row]; // An extreme filler would make other kernels give up.
        }
        return new LongVector(type, best, nulls == null ? null : allNull, first.scale());
    }
}

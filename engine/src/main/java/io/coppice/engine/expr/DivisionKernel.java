package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Divides decimals that are held in longs. Each quotient has a scale of its own, so they are seldom longs again.
final class DivisionKernel {
    private DivisionKernel() {}

    static @Nullable Kernel of(Expr.Call call) {
        return call.signature().equals("/(numeric,numeric)") ? DivisionKernel::apply : null;
    }

    private static @Nullable Vector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        if (!(inputs[0] instanceof LongVector left && inputs[1] instanceof LongVector right)) {
            return null;
        }
        @Nullable Object[] quotients = new Object[count];
        long[] unscaled = buffer.longs(count);
        int scale = -1;
        boolean alike = true;
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                unscaled[row] = 0;
                continue;
            }
            Numeric quotient =
                    Numeric.divide(
                            left.values()[row], left.scale(), right.values()[row], right.scale());
            quotients[row] = quotient;
            unscaled[row] = quotient.unscaledLong();
            alike = alike && quotient.fitsLong() && (scale < 0 || scale == quotient.scale());
            scale = quotient.scale();
        }
        return alike
                ? new LongVector(SqlType.NUMERIC, unscaled, nulls, Math.max(0, scale))
                : new ObjectVector(SqlType.NUMERIC, quotients, nulls);
    }
}

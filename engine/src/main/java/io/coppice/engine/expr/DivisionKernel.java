package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.LongDivision;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.WideDecimals;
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
        long[] lows = buffer.longs(count);
        long[] highs = new long[count];
        int[] scales = buffer.starts(count);
        LongDivision division = new LongDivision();
        int leastScale = Integer.MAX_VALUE;
        int greatestScale = 0;
        long wide = 0;
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                lows[row] = 0;
                scales[row] = 0;
                continue;
            }
            if (!division.divide(
                    left.values()[row], left.scale(), right.values()[row], right.scale())) {
                return null;
            }
            highs[row] = division.high();
            lows[row] = division.low();
            scales[row] = division.scale();
            wide |= division.high() ^ (division.low() >> 63);
            leastScale = Math.min(leastScale, division.scale());
            greatestScale = Math.max(greatestScale, division.scale());
        }
        return wide == 0 && leastScale >= greatestScale
                ? new LongVector(SqlType.NUMERIC, lows, nulls, greatestScale)
                : new ObjectVector(new WideDecimals(highs, lows, scales), nulls);
    }
}

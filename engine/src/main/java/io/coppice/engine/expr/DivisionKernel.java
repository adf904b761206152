package io.coppice.engine.expr;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.LongDivision;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.VectorDivision;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.WideDecimals;
import org.jspecify.annotations.Nullable;

/// Divides decimals that are held in longs. Each quotient has a scale of its own, so they are seldom longs again.
final class DivisionKernel implements Kernel {
    private static final int NO_SCALE = -1;

    private final VectorDivision moderate = new VectorDivision();
    private final VectorBuffer upperHalves = new VectorBuffer();

    private DivisionKernel() {}

    static @Nullable Kernel of(Expr.Call call) {
        return call.signature().equals("/(numeric,numeric)") ? new DivisionKernel() : null;
    }

    @Override
    public @Nullable Vector apply(
            Vector[] inputs, boolean @Nullable [] nulls, int count, VectorBuffer buffer) {
        if (!(inputs[0] instanceof LongVector left && inputs[1] instanceof LongVector right)) {
            return null;
        }
        WideDecimals out =
                new WideDecimals(
                        upperHalves.longs(count), buffer.longs(count), buffer.starts(count));
        boolean divided =
                moderate.divide(
                                left.values(),
                                left.scale(),
                                right.values(),
                                right.scale(),
                                nulls,
                                count,
                                out.highs(),
                                out.lows(),
                                out.scales())
                        || divideEach(left, right, nulls, count, out);
        return divided ? narrowest(out, nulls, count) : null;
    }

    private static boolean divideEach(
            LongVector left,
            LongVector right,
            boolean @Nullable [] nulls,
            int count,
            WideDecimals out) {
        LongDivision division = new LongDivision();
        for (int row = 0; row < count; row++) {
            if ((nulls == null || !nulls[row])
                    && !division.divide(
                            left.values()[row], left.scale(), right.values()[row], right.scale())) {
                return false;
            }
            out.highs()[row] = division.high();
            out.lows()[row] = division.low();
            out.scales()[row] = division.scale();
        }
        return true;
    }

    private static Vector narrowest(WideDecimals quotients, boolean @Nullable [] nulls, int count) {
        int scale = NO_SCALE;
        for (int row = 0; row < count; row++) {
            if (nulls != null && nulls[row]) {
                quotients.lows()[row] = 0;
                continue;
            }
            scale = scale == NO_SCALE ? quotients.scales()[row] : scale;
            if (quotients.scales()[row] != scale
                    || quotients.highs()[row] != quotients.lows()[row] >> 63) {
                return new ObjectVector(quotients, nulls);
            }
        }
        return new LongVector(SqlType.NUMERIC, quotients.lows(), nulls, Math.max(0, scale));
    }
}

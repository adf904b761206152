package io.coppice.engine.aggregate;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;

/// `sum` of `real` and `double precision`.
final class FloatSums implements GroupedStates {
    private final int argument;
    private final SqlType type;
    private long[] sums = {};
    private boolean[] seen = {};

    FloatSums(int argument, SqlType type) {
        this.argument = argument;
        this.type = type;
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        sums = StateArrays.grow(sums, groupCount);
        seen = StateArrays.grow(seen, groupCount);
        LongVector values = (LongVector) input.column(argument);
        boolean single = type.kind() == TypeKind.FLOAT4;
        for (int row = 0; row < input.size(); row++) {
            if (!values.isNull(row)) {
                int group = groups[row];
                double before = seen[group] ? Double.longBitsToDouble(sums[group]) : -0.0;
                double value = Double.longBitsToDouble(values.values()[row]);
                double after = single ? (float) (before + value) : before + value;
                if (Double.isInfinite(after) && Double.isFinite(before) && Double.isFinite(value)) {
                    throw SqlError.of(
                            SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
                }
                sums[group] = Double.doubleToRawLongBits(after);
                seen[group] = true;
            }
        }
    }

    @Override
    public Vector results(int groupCount) {
        return new LongVector(
                type, StateArrays.grow(sums, groupCount), StateArrays.nullsOf(seen, groupCount));
    }

    @Override
    public long retainedBytes() {
        return (long) sums.length * (Long.BYTES + 1);
    }
}

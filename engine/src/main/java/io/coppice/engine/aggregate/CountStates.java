package io.coppice.engine.aggregate;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;

/// `count`, or in the final stage the sum of partial counts.
final class CountStates implements GroupedStates {
    private static final int FEW_GROUPS = 16;
    private static final int STRIPES = 8;

    private final int argument;
    private final boolean merging;
    private long[] counts = {};

    CountStates(int argument, boolean merging) {
        this.argument = argument;
        this.merging = merging;
    }

    @Override
    public void add(Batch input, int[] groups, int groupCount) {
        counts = StateArrays.grow(counts, groupCount);
        long[] totals = counts;
        int size = input.size();
        boolean[] nulls = argument < 0 ? null : input.column(argument).nulls();
        if (merging) {
            long[] partial = ((LongVector) input.column(argument)).values();
            for (int row = 0; row < size; row++) {
                totals[groups[row]] += nulls != null && nulls[row] ? 0 : partial[row];
            }
        } else if (nulls != null) {
            for (int row = 0; row < size; row++) {
                totals[groups[row]] += nulls[row] ? 0 : 1;
            }
        } else if (groupCount == 1) {
            totals[0] += size;
        } else if (groupCount <= FEW_GROUPS && size > FEW_GROUPS * STRIPES) {
            addStriped(groups, size, groupCount);
        } else {
            for (int row = 0; row < size; row++) {
                totals[groups[row]]++;
            }
        }
    }

    /// Neighbouring rows count in different cells, so that none waits for the store of the one before.
    private void addStriped(int[] groups, int size, int groupCount) {
        int[] cells = new int[FEW_GROUPS * STRIPES];
        for (int row = 0; row < size; row++) {
            cells[(groups[row] * STRIPES + (row & (STRIPES - 1))) & (FEW_GROUPS * STRIPES - 1)]++;
        }
        for (int cell = 0; cell < groupCount * STRIPES; cell++) {
            counts[cell / STRIPES] += cells[cell];
        }
    }

    @Override
    public Vector results(int groupCount) {
        return new LongVector(SqlType.INT8, StateArrays.grow(counts, groupCount), null);
    }

    @Override
    public long retainedBytes() {
        return (long) counts.length * Long.BYTES;
    }
}

package io.coppice.engine.aggregate;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;

/// Group numbers as the last column of rows, which is how they travel through spill files.
final class GroupColumn {
    static final SqlType TYPE = SqlType.INT4;

    private GroupColumn() {}

    static Batch attach(Batch rows, int[] groups) {
        long[] values = new long[rows.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = groups[row];
        }
        return rows.withColumns(new LongVector(TYPE, values, null));
    }

    /// The rows' groups, counted from `first`.
    static int[] of(Batch rows, int first) {
        long[] values = ((LongVector) rows.column(rows.columns().length - 1)).values();
        int[] groups = new int[rows.size()];
        for (int row = 0; row < groups.length; row++) {
            groups[row] = (int) values[row] - first;
        }
        return groups;
    }
}

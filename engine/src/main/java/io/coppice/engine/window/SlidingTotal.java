package io.coppice.engine.window;

import io.coppice.engine.plan.AggregateCall;
import io.coppice.engine.spill.PagedRows;
import io.coppice.engine.types.Representation;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// A count or an exact sum over frames that move forward: rows are added as they come in, and taken away as they
/// leave. It gives up for good when the values or their total are no longs of one scale.
final class SlidingTotal {
    private static final int NO_SCALE = -1;

    private final AggregateCall call;
    private final PagedRows rows;
    private final boolean counts;
    private int from;
    private int to;
    private long total;
    private long values;
    private int scale = NO_SCALE;
    private boolean failed;

    SlidingTotal(AggregateCall call, PagedRows rows) {
        this.call = call;
        this.rows = rows;
        counts = call.signature().equals(AggregateCall.COUNT);
        Representation held = call.type().representation();
        boolean sums =
                call.signature().equals(AggregateCall.SUM)
                        && (held == Representation.INTEGER || held == Representation.NUMERIC);
        failed = !counts && !sums;
    }

    /// @return whether [#value] is now that of this frame
    boolean moveTo(int start, int end) {
        if (start < from || end < to) {
            return false;
        }
        if (start >= to) {
            from = start;
            to = start;
            total = 0;
            values = 0;
        }
        while (from < start && !failed) {
            take(from++, -1);
        }
        while (to < end && !failed) {
            take(to++, 1);
        }
        return !failed;
    }

    @Nullable Object value() {
        if (counts) {
            return values;
        }
        return values == 0 ? null : LongVector.box(call.type(), total, scale);
    }

    private void take(int row, int sign) {
        Vector[] page = rows.pageOf(row).columns();
        int place = rows.placeOf(row);
        Integer filter = call.filter();
        Vector argument = call.arguments().isEmpty() ? null : page[call.arguments().getFirst()];
        if ((filter != null && !Boolean.TRUE.equals(page[filter].get(place)))
                || (argument != null && argument.isNull(place))) {
            return;
        }
        values += sign;
        if (counts) {
            return;
        }
        if (argument instanceof LongVector longs && (scale == NO_SCALE || scale == longs.scale())) {
            scale = longs.scale();
            long value = longs.values()[place];
            total += sign * value;
            failed = isLarge(value) || isLarge(total);
        } else {
            failed = true;
        }
    }

    /// The sum of two that are not cannot overflow.
    private static boolean isLarge(long value) {
        return value << 1 >> 1 != value;
    }
}

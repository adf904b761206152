package io.coppice.engine.window;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// The sorted rows of one window partition, `from` to `to` of a batch, and the frames within them.
final class Partition {
    final Batch rows;
    final int from;
    final int to;
    private final List<SortKey> order;

    /// The peer group of each row, counted from `from`; and each group's first row, then `to`.
    private final int[] groups;

    private final int[] groupStarts;
    private final int groupCount;

    Partition(Batch rows, int from, int to, List<SortKey> order) {
        this.rows = rows;
        this.from = from;
        this.to = to;
        this.order = order;
        groups = new int[to - from];
        groupStarts = new int[to - from + 1];
        int count = 0;
        for (int row = from; row < to; row++) {
            if (row == from || VectorOrder.compare(order, rows, row - 1, rows, row) != 0) {
                groupStarts[count++] = row;
            }
            groups[row - from] = count - 1;
        }
        groupStarts[count] = to;
        groupCount = count;
    }

    int size() {
        return to - from;
    }

    int groupOf(int row) {
        return groups[row - from];
    }

    int firstPeer(int row) {
        return groupStarts[groupOf(row)];
    }

    int endOfPeers(int row) {
        return groupStarts[groupOf(row) + 1];
    }

    /// The rows of a frame, as the starts and ends of up to three rising ranges; one may be empty.
    int[] frame(WindowCall.Frame frame, int row) {
        int start = edge(frame.unit(), frame.start(), row, false);
        int end = Math.max(start, edge(frame.unit(), frame.end(), row, true));
        IntUnaryOperator within = position -> Math.clamp(position, start, end);
        return switch (frame.exclusion()) {
            case NONE -> new int[] {start, end};
            case CURRENT_ROW ->
                    new int[] {start, within.applyAsInt(row), within.applyAsInt(row + 1), end};
            case GROUP ->
                    new int[] {
                        start,
                        within.applyAsInt(firstPeer(row)),
                        within.applyAsInt(endOfPeers(row)),
                        end
                    };
            case TIES ->
                    new int[] {
                        start,
                        within.applyAsInt(firstPeer(row)),
                        within.applyAsInt(row),
                        within.applyAsInt(row + 1),
                        within.applyAsInt(endOfPeers(row)),
                        end
                    };
        };
    }

    /// The frame's first row, or the row after its last.
    private int edge(WindowCall.Unit unit, WindowCall.Edge edge, int row, boolean isEnd) {
        if (edge.kind() == WindowCall.EdgeKind.UNBOUNDED) {
            return isEnd ? to : from;
        }
        boolean current = edge.kind() == WindowCall.EdgeKind.CURRENT_ROW;
        if (unit == WindowCall.Unit.RANGE
                && !current
                && !rows.column(order.getFirst().column()).isNull(row)) {
            return searchValue(rows.column(requireNonNull(edge.column())), row, isEnd);
        }
        long offset = current || unit == WindowCall.Unit.RANGE ? 0 : offset(edge, row, isEnd);
        long past = isEnd ? 1 : 0;
        return unit == WindowCall.Unit.ROWS
                ? Math.clamp(row + offset + past, from, to)
                : groupStarts[Math.clamp(groupOf(row) + offset + past, 0, groupCount)];
    }

    private long offset(WindowCall.Edge edge, int row, boolean isEnd) {
        String which = isEnd ? "ending" : "starting";
        if (!(rows.column(requireNonNull(edge.column())).get(row) instanceof Long offset)) {
            throw SqlError.of(
                    SqlState.NULL_VALUE_NOT_ALLOWED, "frame %s offset must not be null", which);
        }
        if (offset < 0) {
            throw SqlError.of(
                    SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE,
                    "frame %s offset must not be negative",
                    which);
        }
        return Math.min(offset, Integer.MAX_VALUE)
                * (edge.kind() == WindowCall.EdgeKind.PRECEDING ? -1 : 1);
    }

    private int searchValue(Vector edgeValues, int row, boolean isEnd) {
        SortKey key = order.getFirst();
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int comparison =
                    VectorOrder.compare(key, rows.column(key.column()), middle, edgeValues, row);
            if (comparison < 0 || (isEnd && comparison == 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}

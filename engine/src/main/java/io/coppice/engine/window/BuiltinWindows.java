package io.coppice.engine.window;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.WindowCall;
import org.jspecify.annotations.Nullable;

/// The ranking and value functions.
final class BuiltinWindows {
    private BuiltinWindows() {}

    static @Nullable Object valueAt(WindowCall.Builtin call, Partition partition, int row) {
        return switch (call.kind()) {
            case ROW_NUMBER -> (Object) (row - partition.from + 1L);
            case RANK -> (Object) (partition.peersOf(row).start() - partition.from + 1L);
            case DENSE_RANK -> (Object) (partition.peersOf(row).group() + 1L);
            case PERCENT_RANK ->
                    (Object)
                            ((partition.peersOf(row).start() - partition.from)
                                    / Math.max(1.0, partition.size() - 1));
            case CUME_DIST ->
                    (Object)
                            ((partition.peersOf(row).end() - partition.from)
                                    / (double) partition.size());
            case NTILE ->
                    argument(call, 0, partition, partition.from) instanceof Long tiles
                            ? (Object) tile(row - partition.from, partition.size(), tiles)
                            : null;
            case LAG -> shifted(call, partition, row, -1);
            case LEAD -> shifted(call, partition, row, 1);
            case FIRST_VALUE -> nth(call, partition, partition.frame(call.frame(), row), 1);
            case LAST_VALUE -> last(call, partition, partition.frame(call.frame(), row));
            case NTH_VALUE ->
                    argument(call, 1, partition, row) instanceof Long n
                            ? nth(call, partition, partition.frame(call.frame(), row), n)
                            : null;
        };
    }

    private static @Nullable Object argument(
            WindowCall.Builtin call, int index, Partition partition, int row) {
        return partition.rows.get(call.arguments().get(index), row);
    }

    /// The first tiles take one row more, where the rows do not divide evenly.
    private static long tile(long index, long rows, long tiles) {
        if (tiles <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_NTILE,
                    "argument of ntile must be greater than zero");
        }
        long small = rows / tiles;
        long inLargeTiles = (rows % tiles) * (small + 1);
        return 1
                + (index < inLargeTiles
                        ? index / (small + 1)
                        : rows % tiles + (index - inLargeTiles) / small);
    }

    private static @Nullable Object shifted(
            WindowCall.Builtin call, Partition partition, int row, int direction) {
        Object distance =
                call.arguments().size() > 1 ? argument(call, 1, partition, row) : (Object) 1L;
        if (distance == null) {
            return null;
        }
        long target = row + (Long) distance * direction;
        if (target >= partition.from && target < partition.to) {
            return argument(call, 0, partition, (int) target);
        }
        return call.arguments().size() > 2 ? argument(call, 2, partition, row) : null;
    }

    private static @Nullable Object nth(
            WindowCall.Builtin call, Partition partition, int[] ranges, long n) {
        if (n <= 0) {
            throw SqlError.of(
                    SqlState.INVALID_ARGUMENT_FOR_NTH_VALUE,
                    "argument of nth_value must be greater than zero");
        }
        long skip = n - 1;
        for (int i = 0; i < ranges.length; i += 2) {
            if (skip < ranges[i + 1] - ranges[i]) {
                return argument(call, 0, partition, ranges[i] + (int) skip);
            }
            skip -= ranges[i + 1] - ranges[i];
        }
        return null;
    }

    private static @Nullable Object last(
            WindowCall.Builtin call, Partition partition, int[] ranges) {
        for (int i = ranges.length - 2; i >= 0; i -= 2) {
            if (ranges[i + 1] > ranges[i]) {
                return argument(call, 0, partition, ranges[i + 1] - 1);
            }
        }
        return null;
    }
}

package io.coppice.engine.window;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.sort.VectorOrder;
import io.coppice.engine.spill.PagedRows;
import io.coppice.engine.vector.Vector;
import java.util.Arrays;

/// One call's view of one window partition: the sorted rows `from` to `to`, and the frames within
/// them. It must be asked about its rows in order, since frames only move forward.
final class Partition {
    final PagedRows rows;
    final int from;
    final int to;

    private final PeerGroups peers;
    private final PeerCursor current;
    private final Side starts;
    private final Side ends;

    Partition(PeerGroups peers, int from, int to) {
        this.peers = peers;
        rows = peers.rows;
        this.from = from;
        this.to = to;

        current = new PeerCursor(peers, from, to);
        starts = new Side(false);
        ends = new Side(true);
    }

    int size() {
        return to - from;
    }

    PeerCursor peersOf(int row) {
        return current.of(row);
    }

    /// The rows of a frame, as the starts and ends of up to three rising ranges; one may be empty.
    int[] frame(WindowCall.Frame frame, int row) {
        int start = starts.edge(frame.unit(), frame.start(), row);
        int end = Math.max(start, ends.edge(frame.unit(), frame.end(), row));
        if (frame.exclusion() == WindowCall.Exclusion.NONE) {
            return new int[] {start, end};
        }
        int[] ranges =
                switch (frame.exclusion()) {
                    case NONE -> new int[] {start, end};
                    case CURRENT_ROW -> new int[] {start, row, row + 1, end};
                    case GROUP -> new int[] {start, peersOf(row).start(), peersOf(row).end(), end};
                    case TIES ->
                            new int[] {
                                start, peersOf(row).start(), row, row + 1, peersOf(row).end(), end
                            };
                };
        Arrays.setAll(ranges, i -> Math.clamp(ranges[i], start, end));
        return ranges;
    }

    /// Follows the first row of the frames, or the row after their last.
    private final class Side {
        private final boolean isEnd;
        private final PeerCursor groups = new PeerCursor(peers, from, to);
        private int byValue = from;

        Side(boolean isEnd) {
            this.isEnd = isEnd;
        }

        int edge(WindowCall.Unit unit, WindowCall.Edge edge, int row) {
            if (edge.kind() == WindowCall.EdgeKind.UNBOUNDED) {
                return isEnd ? to : from;
            }
            boolean atCurrentRow = edge.kind() == WindowCall.EdgeKind.CURRENT_ROW;
            long past = isEnd ? 1 : 0;
            return switch (unit) {
                case ROWS ->
                        Math.clamp(row + (atCurrentRow ? 0 : offset(edge, row)) + past, from, to);
                case GROUPS ->
                        groups.startOfGroup(
                                peersOf(row).group()
                                        + (atCurrentRow ? 0 : offset(edge, row))
                                        + past);
                case RANGE ->
                        atCurrentRow || rows.get(peers.order.getFirst().column(), row) == null
                                ? (isEnd ? peersOf(row).end() : peersOf(row).start())
                                : reachValue(requireNonNull(edge.column()), row);
            };
        }

        private long offset(WindowCall.Edge edge, int row) {
            String which = isEnd ? "ending" : "starting";
            if (!(rows.get(requireNonNull(edge.column()), row) instanceof Long offset)) {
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

        private int reachValue(int edgeColumn, int row) {
            SortKey key = peers.order.getFirst();
            Vector edges = rows.pageOf(row).column(edgeColumn);
            for (; byValue < to; byValue++) {
                int comparison =
                        VectorOrder.compare(
                                key,
                                rows.pageOf(byValue).column(key.column()),
                                rows.placeOf(byValue),
                                edges,
                                rows.placeOf(row));
                if (comparison > 0 || (comparison == 0 && !isEnd)) {
                    break;
                }
            }
            return byValue;
        }
    }
}

package io.coppice.datanode.maintenance;

import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.RunWriter;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.segment.Segment;
import java.util.Comparator;
import java.util.List;

/// Chooses the runs to rewrite next. Only neighbours are merged, so rows keep their order of arrival.
record MergePolicy(TableLayout layout, long horizon) {
    /// Merging so many at once, none more than half the result, copies a row only a few times in its life.
    private static final int FAN_IN = 4;

    /// In the background, a run is rewritten once one row in this many is dead.
    private static final int DEAD_SHARE = 4;

    /// What is worth doing in the background; empty if nothing is.
    List<Run> due(List<Run> runs) {
        for (int from = 0; from < runs.size(); from++) {
            List<Run> window = longestFrom(runs, from);
            long total = window.stream().mapToLong(this::keptRows).sum();
            if (window.size() >= FAN_IN
                    && keptRows(window.getFirst()) <= Math.max(total / 2, Segment.CHUNK_ROWS)) {
                return window;
            }
        }
        return runs.stream().filter(run -> lacksLayout(run) || isWasteful(run)).limit(1).toList();
    }

    /// The run whose dead rows can be dropped with the least writing; empty if none has enough.
    List<Run> reclaimable(List<Run> runs) {
        return runs.stream()
                .filter(this::isWasteful)
                .min(Comparator.comparingLong(this::keptRows))
                .stream()
                .toList();
    }

    private boolean isWasteful(Run run) {
        return deadRows(run) * DEAD_SHARE >= run.segment().rowCount();
    }

    /// What VACUUM does next; empty when it is done.
    List<Run> thorough(List<Run> runs) {
        for (int from = 0; from < runs.size(); from++) {
            List<Run> window = longestFrom(runs, from);
            if (window.size() > 1 || lacksLayout(runs.get(from)) || deadRows(runs.get(from)) > 0) {
                return window;
            }
        }
        return List.of();
    }

    private List<Run> longestFrom(List<Run> runs, int from) {
        long rows = 0;
        long fileBytes = 0;
        long chunkBytes = 0;
        long heapBytes = 0;
        int to = from;
        for (; to < runs.size(); to++) {
            rows += keptRows(runs.get(to));
            Segment segment = runs.get(to).segment();
            fileBytes += segment.sizeBytes();
            // One new chunk may take the widest rows of each run.
            chunkBytes += segment.chunkHeapBytes();
            heapBytes += segment.chunkHeapBytes() * segment.chunkCount();
            if (to > from && !RunWriter.fits(rows, fileBytes, chunkBytes, heapBytes)) {
                break;
            }
        }
        return runs.subList(from, to);
    }

    private long deadRows(Run run) {
        return run.deletes().countAt(horizon);
    }

    long keptRows(Run run) {
        return run.segment().rowCount() - deadRows(run);
    }

    private boolean lacksLayout(Run run) {
        List<Integer> sortBy = layout.table().sortBy();
        return (!sortBy.isEmpty() && !sortBy.equals(run.sortedBy()))
                || layout.blooms().keySet().stream()
                        .map(run.segment()::column)
                        .anyMatch(column -> column == null || !column.hasBloomFilters());
    }
}

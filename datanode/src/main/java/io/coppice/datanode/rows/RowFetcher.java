package io.coppice.datanode.rows;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads chosen columns of scattered versions, for one thread.
public final class RowFetcher {
    private final List<StoredColumn> columns;
    private @Nullable SegmentReader reader;

    /// @param columns may include `ROW_ID`
    public RowFetcher(List<StoredColumn> columns) {
        this.columns = columns;
    }

    public @Nullable Object[] fetch(Version version) {
        return version instanceof BufferedRow row
                ? row.values(columns)
                : fetch(List.of(version)).row(0);
    }

    /// The versions in the order given. The batch is valid until the next call.
    public Batch fetch(List<Version> versions) {
        if (!versions.isEmpty() && endOfStretch(versions, 0) == versions.size()) {
            return fetchStretch(versions);
        }
        BatchBuilder rows = new BatchBuilder(TableLayout.typesOf(columns));
        int from = 0;
        while (from < versions.size()) {
            int to = endOfStretch(versions, from);
            rows.append(fetchStretch(versions.subList(from, to)));
            from = to;
        }
        return rows.build();
    }

    /// Where the versions stop coming from one buffer, or from rising positions of one chunk.
    private static int endOfStretch(List<Version> versions, int from) {
        int to = from + 1;
        while (to < versions.size() && follows(versions.get(to - 1), versions.get(to))) {
            to++;
        }
        return to;
    }

    private static boolean follows(Version previous, Version next) {
        if (previous instanceof StoredRow one && next instanceof StoredRow other) {
            return one.run() == other.run()
                    && one.position() < other.position()
                    && one.position() / Segment.CHUNK_ROWS == other.position() / Segment.CHUNK_ROWS;
        }
        return previous instanceof BufferedRow && next instanceof BufferedRow;
    }

    @SuppressWarnings("unchecked") // A stretch that starts with a buffered row has no others.
    private Batch fetchStretch(List<? extends Version> stretch) {
        if (!(stretch.getFirst() instanceof StoredRow(Run run, int first))) {
            return BufferedRow.toBatch((List<BufferedRow>) stretch, columns);
        }
        int[] rows = new int[stretch.size()];
        Arrays.setAll(rows, i -> ((StoredRow) stretch.get(i)).position() % Segment.CHUNK_ROWS);
        if (reader == null) {
            reader = new SegmentReader(columns);
        }
        return reader.read(
                run.segment(), first / Segment.CHUNK_ROWS, new Selection(rows, 0, rows.length));
    }
}

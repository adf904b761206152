package io.coppice.datanode.rows;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.SegmentWriter;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.spill.DiskSpace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.LongVector;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/// Writes some columns of a segment in a projection's order, each row with its id and its old position.
record ProjectionWriter(TableLayout layout, Index projection) {
    void write(Segment source, Path path, DiskSpace space) {
        List<StoredColumn> columns =
                TableLayout.with(layout.columns(projection.columns()), StoredColumn.ROW_ID);
        Batch rows = readWithPositions(source, columns);
        List<SortKey> order =
                Lists.map(
                        projection.leadingColumnIds(),
                        id -> SortKey.ascending(projection.columns().indexOf(id)));
        List<StoredColumn> written = TableLayout.with(columns, SegmentFile.SOURCE_POSITION);
        try (SegmentWriter writer = new SegmentWriter(path, space, written, Map.of())) {
            BatchSink append =
                    batch -> {
                        writer.append(batch);
                        return true;
                    };
            new BatchBuffer().emit(rows, RowSorter.order(rows, order), rows.size(), append);
            writer.finish();
        }
    }

    private static Batch readWithPositions(Segment source, List<StoredColumn> columns) {
        SegmentReader reader = new SegmentReader(columns);
        BatchBuilder rows = new BatchBuilder(TableLayout.typesOf(columns));
        for (int chunk = 0; chunk < source.chunkCount(); chunk++) {
            rows.append(reader.readChunk(source, chunk));
        }
        long[] positions = LongStream.range(0, rows.size()).toArray();
        return rows.build().withColumns(new LongVector(SqlType.INT4, positions, null));
    }
}

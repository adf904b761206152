package io.coppice.datanode.scan;

import io.coppice.datanode.segment.ColumnReader;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.FieldReads;
import io.coppice.engine.prune.JsonField;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads what a scan gives, for one thread: its columns, and the JSON fields that are asked of it.
final class OutputReader {
    private final List<StoredColumn> columns;
    private final List<ColumnReader> readers;
    private final List<JsonField> fields;
    private final List<ColumnReader> fieldReaders;

    /// Nulls, for each column that is not needed.
    private final @Nullable Vector[] unread;

    OutputReader(List<StoredColumn> columns, @Nullable FieldReads wanted) {
        this.columns = columns;
        readers = Lists.map(columns, ColumnReader::new);
        fields = wanted == null ? List.of() : wanted.fields();
        fieldReaders = Lists.map(fields, field -> new ColumnReader(columns.get(field.column())));
        unread = new Vector[columns.size()];
        for (int i = 0; wanted != null && i < unread.length; i++) {
            if (!wanted.needed().get(i)) {
                unread[i] = VectorBuilder.repeat(columns.get(i).type(), null, Segment.CHUNK_ROWS);
            }
        }
    }

    Batch read(Segment segment, int chunk, Selection selection) {
        Vector[] vectors = new Vector[columns.size() + fields.size()];
        for (int i = 0; i < columns.size(); i++) {
            Vector nulls = unread[i];
            vectors[i] = nulls != null ? nulls : readers.get(i).read(segment, chunk, selection);
        }
        for (int i = 0; i < fields.size(); i++) {
            vectors[columns.size() + i] =
                    fieldReaders.get(i).readField(fields.get(i).path(), segment, chunk, selection);
        }
        return new Batch(selection.count(), vectors);
    }
}

package io.coppice.datanode.scan;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.ColumnFacts;
import io.coppice.engine.prune.JsonField;
import io.coppice.engine.prune.Summary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// What a segment file knows of one chunk, or of all its rows, by a scan's column numbers.
///
/// @param usesBlooms whether to consult the chunk's bloom filters, which costs reading them
record StoredSummaries(ScanRequest request, Segment segment, int chunk, boolean usesBlooms)
        implements ColumnFacts {
    static final int WHOLE = -1;

    @Override
    public Summary summary(int column) {
        StoredColumn stored = request.column(column);
        return chunk == WHOLE ? segment.summary(stored) : segment.summary(stored, chunk);
    }

    @Override
    public boolean mayContainAny(int column, long[] hashes) {
        SegmentColumn stored = usesBlooms ? segment.column(request.column(column).id()) : null;
        return stored == null
                || Arrays.stream(hashes).anyMatch(hash -> stored.mayContain(chunk, hash));
    }

    @Override
    public JsonField.@Nullable Facts field(JsonField field) {
        SegmentColumn documents = segment.column(request.column(field.column()).id());
        SegmentColumn.Field stored = documents == null ? null : documents.field(field.path());
        if (stored == null) {
            return null;
        }
        Summary text = summaryOf(stored.text());
        Summary numbers = summaryOf(stored.numbers());
        return new JsonField.Facts(text, numbers.nulls() == text.nulls() ? numbers : null);
    }

    private Summary summaryOf(SegmentColumn column) {
        return chunk == WHOLE ? column.summary() : column.summary(chunk);
    }
}

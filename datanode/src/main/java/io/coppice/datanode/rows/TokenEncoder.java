package io.coppice.datanode.rows;

import io.coppice.datanode.key.PostingLists;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import java.util.function.ObjIntConsumer;

/// Computes the tokens of an inverted index, for one thread.
final class TokenEncoder {
    /// A row may have thousands of tokens.
    static final int BATCH_ROWS = 256;

    /// A segment with more is stored in parts. It does not depend on the heap, so that parts can be verified.
    private static final long PART_BYTES = 48 << 20;

    /// @param owners for each token, its row
    record Tokens(BytesVector values, int[] owners) {}

    private final IndexLayout index;
    private final IndexKeyEncoder keys;

    TokenEncoder(IndexLayout index) {
        this.index = index;
        keys = new IndexKeyEncoder(index);
    }

    /// @param strict whether a key that cannot be computed is an error
    Tokens tokensOf(Batch inputs, boolean strict) {
        BytesBuilder bytes = new BytesBuilder(SqlType.BYTEA);
        int[] owners = strict ? keys.append(inputs, bytes) : keys.appendLeniently(inputs, bytes);
        return new Tokens((BytesVector) bytes.build(), owners);
    }

    /// Gives the lists of all a segment's versions, part by part.
    void forEachPart(Segment segment, boolean strict, ObjIntConsumer<PostingLists> action) {
        SegmentReader reader = new SegmentReader(index.inputs());
        int[] rows = Rows.range(0, Segment.CHUNK_ROWS);
        PostingLists.Builder lists = new PostingLists.Builder();
        int part = 0;
        for (int first = 0; first < segment.rowCount(); first += BATCH_ROWS) {
            if (lists.estimatedBytes() > PART_BYTES) {
                action.accept(lists.build(), part++);
                lists = new PostingLists.Builder();
            }
            int count = Math.min(BATCH_ROWS, segment.rowCount() - first);
            Selection some = new Selection(rows, first % Segment.CHUNK_ROWS, count);
            Tokens tokens =
                    tokensOf(reader.read(segment, first / Segment.CHUNK_ROWS, some), strict);
            lists.add(tokens.values(), tokens.owners(), first);
        }
        action.accept(lists.build(), part);
    }
}

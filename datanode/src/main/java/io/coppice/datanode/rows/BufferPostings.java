package io.coppice.datanode.rows;

import io.coppice.datanode.key.PostingLists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// One inverted index over one [BufferChunk]. Searches extend it, so it costs a write nothing.
final class BufferPostings {
    /// The tokens of the rows from `first` on.
    private record Recent(int first, TokenEncoder.Tokens tokens) {}

    private final IndexLayout index;
    private final List<PostingLists> sorted = new ArrayList<>();
    private final List<Recent> recent = new ArrayList<>();
    private int rowsSeen;

    BufferPostings(IndexLayout index) {
        this.index = index;
    }

    /// The rows that have a token which starts with `start`, perhaps with some that came after `chunk`.
    synchronized RoaringBitmap rowsWith(BufferChunk.Prefix chunk, Bytes start) {
        while (rowsSeen < chunk.rows().size()) {
            extend(chunk.read(index.inputs()));
        }
        RoaringBitmap rows = new RoaringBitmap();
        sorted.forEach(lists -> lists.addRowsWith(start, rows));
        for (Recent some : recent) {
            for (int i = 0; i < some.tokens().owners().length; i++) {
                if (some.tokens().values().bytes(i).startsWith(start)) {
                    rows.add(some.first() + some.tokens().owners()[i]);
                }
            }
        }
        return rows;
    }

    private void extend(Batch all) {
        int[] rows = Rows.range(rowsSeen, Math.min(all.size(), rowsSeen + TokenEncoder.BATCH_ROWS));
        Batch inputs = new BatchBuffer().gather(all, rows, rows.length);
        recent.add(new Recent(rowsSeen, new TokenEncoder(index).tokensOf(inputs, false)));
        rowsSeen += rows.length;
        if (rowsSeen - recent.getFirst().first() >= TokenEncoder.BATCH_ROWS) {
            PostingLists.Builder lists = new PostingLists.Builder();
            for (Recent some : recent) {
                lists.add(some.tokens().values(), some.tokens().owners(), some.first());
            }
            sorted.add(lists.build());
            recent.clear();
        }
    }
}

package io.coppice.datanode.segment;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Dictionary;
import io.coppice.engine.vector.DictionaryVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/// Reads for one thread what [SharedDictionaryWriter] coded. A few rows fetch their strings one by one, from whichever
/// chunk added them. Once enough rows have been read to repay it, the dictionary is decoded up to their chunk.
final class SharedDictionaryReader {
    /// Fetching one row's string costs about as much as decoding this many in order.
    private static final int ENTRIES_PER_ROW = 3;

    /// Fewer rows do not look for a dictionary that another scan has decoded, since that takes a lock.
    private static final int ROWS_WORTH_ASKING = 16;

    private final StoredStrings.Output fetched = new StoredStrings.Output();
    private final VectorBuffer buffer = new VectorBuffer();
    private final VectorBuffer ranges = new VectorBuffer();
    private final ReadBuffers scratch;
    private @Nullable SegmentColumn column;
    private int firstChunk;

    private int dictionaryChunk;
    private long rowsRead;
    private @Nullable Dictionary dictionary;

    SharedDictionaryReader(ReadBuffers scratch) {
        this.scratch = scratch;
    }

    @SuppressWarnings("ReferenceEquality") // A column of a segment is one object.
    StringVector read(
            SegmentColumn stored,
            Mapping mapping,
            int chunk,
            SqlType type,
            Selection selection,
            boolean @Nullable [] nulls) {
        Block.Shared block = (Block.Shared) stored.block(mapping, chunk);
        if (stored != column || block.firstChunk() != firstChunk) {
            column = stored;
            firstChunk = block.firstChunk();

            dictionary = null;
            rowsRead = 0;
        }
        int count = selection.count();
        long[] wide = buffer.longs(count);
        block.codes().read(selection, wide, scratch);
        int[] codes = buffer.starts(count);
        for (int i = 0; i < count; i++) {
            codes[i] = (int) wide[i];
        }
        rowsRead += count;
        boolean repaid = block.base() + block.entries().count() <= rowsRead * ENTRIES_PER_ROW;
        if (dictionary == null || dictionaryChunk != chunk) {
            dictionaryChunk = chunk;
            dictionary =
                    repaid || count >= ROWS_WORTH_ASKING
                            ? DictionaryCache.SHARED.upTo(stored, mapping, chunk, repaid, scratch)
                            : null;
        }
        if (dictionary == null) {
            fetched.start(count);
            for (int i = 0; i < count; i++) {
                Block.Shared owner = ownerOf(codes[i], stored, mapping, chunk);
                owner.entries().readOne(codes[i] - owner.base(), fetched, i, scratch);
            }
            return fetched.strings(type, nulls);
        }
        DictionaryVector coded = new DictionaryVector(type, dictionary, codes, nulls);
        // Whoever is given codes prepares for all the entries, which few rows would not repay
        // either.
        return repaid ? coded : ranges.plain(coded, count);
    }

    /// The chunk that added a code. A row's own is tried first.
    private Block.Shared ownerOf(int code, SegmentColumn stored, Mapping mapping, int chunk) {
        int low = firstChunk;
        int high = chunk;
        for (int middle = chunk; ; middle = (low + high) >>> 1) {
            Block.Shared block = (Block.Shared) stored.block(mapping, middle);
            if (code < block.base()) {
                high = middle - 1;
            } else if (code >= block.base() + block.entries().count()) {
                low = middle + 1;
            } else {
                return block;
            }
        }
    }
}

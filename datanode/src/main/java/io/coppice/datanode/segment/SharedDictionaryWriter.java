package io.coppice.datanode.segment;

import io.coppice.engine.hash.StringIndex;
import io.coppice.engine.hash.ValueHash;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.VectorBuffer;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Codes a column's strings by one dictionary that grows from chunk to chunk, for as long as values keep recurring.
///
///     block = [null bitmap] 4 firstChunk:i32 base:i32 count:i32 strings codes:longs
final class SharedDictionaryWriter implements AutoCloseable {
    static final byte SHARED = 4;

    /// A dictionary ends at this size, since each reader may decode all of it.
    private static final long MAX_TEXT_BYTES = 8 << 20;

    /// With more new values than this in a chunk, the column is not worth coding.
    private static final double MAX_NEW_SHARE = 0.9;

    /// For all writers of this JVM. Past it, dictionaries end early.
    private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 12;

    private static final AtomicLong TOTAL_BYTES = new AtomicLong();

    /// One chunk's part.
    ///
    /// @param firstChunk the one with which the dictionary began
    /// @param base the code of the first of the `entries`, which are those that it adds
    record Part(int firstChunk, int base, BytesVector entries, int size, long[] codes) {
        ByteBuffer encode(BlockEncoder encoder, boolean @Nullable [] nulls) {
            ByteBuffer strings = encoder.encode(entries, size, 0, null);
            ByteBuffer out =
                    ByteLayouts.allocate(
                            codes.length / Byte.SIZE
                                    + 32L
                                    + strings.remaining()
                                    + LongEncoder.maxBytes(codes.length));
            if (nulls != null) {
                BatchCodec.writeBitmap(nulls, codes.length, out);
            }
            out.put(SHARED).putInt(firstChunk).putInt(base).putInt(size).put(strings);
            LongEncoder.writeBits(codes, codes.length, out);
            return out.flip();
        }
    }

    private StringIndex index = new StringIndex();
    private int firstChunk;
    private int nextChunk;
    private long heldBytes;
    private long textBytes;
    private boolean futile;

    /// Whether it has coded the chunk before this one.
    boolean continuesAt(int chunk) {
        return chunk == nextChunk && index.size() > 0;
    }

    /// Null if the chunk is better stored on its own.
    @Nullable Part add(int chunk, BytesVector strings, int count, int nullCount) {
        if (futile) {
            return null;
        }
        if (!continuesAt(chunk) || textBytes > MAX_TEXT_BYTES || TOTAL_BYTES.get() > BUDGET_BYTES) {
            close();
            firstChunk = chunk;
        }
        int base = index.size();
        int[] numbers = new int[count];
        long[] codes = new long[count];
        ValueHash.of(strings.withType(SqlType.BYTEA), count, codes);
        index.number(strings, count, true, numbers, codes);
        int added = index.size() - base;
        if (added > MAX_NEW_SHARE * (count - nullCount) + 1) {
            futile = true;
            close();
            return null;
        }
        for (int row = 0; row < count; row++) {
            codes[row] = numbers[row];
        }
        BytesVector all = index.dictionary().entries();
        nextChunk = chunk + 1;
        textBytes = all.ends()[index.size() - 1];
        hold(index.retainedBytes());
        BytesVector entries =
                (BytesVector) new VectorBuffer().gather(all, Rows.range(base, base + added), added);
        return new Part(firstChunk, base, entries, added, codes);
    }

    @Override
    public void close() {
        if (index.size() > 0) {
            index = new StringIndex();
            textBytes = 0;
            hold(0);
        }
    }

    private void hold(long bytes) {
        TOTAL_BYTES.addAndGet(bytes - heldBytes);
        heldBytes = bytes;
    }
}

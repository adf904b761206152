package io.coppice.engine.spill;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchCodec;
import io.coppice.engine.vector.BatchSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/// Batches in a temporary file. One thread writes it; after that any number may read it.
public final class SpillFile implements AutoCloseable {
    private final List<SqlType> types;
    private final Consumer<SpillFile> onClose;
    private final DiskSpace space;
    private final FileChannel channel;
    private long length;

    /// A file that belongs to no query, and that its maker must close.
    public SpillFile(SpillFolder folder, List<SqlType> types) {
        this(folder, types, _ -> {});
    }

    SpillFile(SpillFolder folder, List<SqlType> types, Consumer<SpillFile> onClose) {
        this.onClose = onClose;
        this.types = types;
        space = folder.space();
        try {
            channel = folder.newFile();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void write(Batch batch) {
        byte[] encoded = BatchCodec.encode(batch);
        ByteBuffer record =
                ByteBuffer.allocate(Integer.BYTES + encoded.length)
                        .putInt(encoded.length)
                        .put(encoded)
                        .flip();
        space.claim(record.remaining());
        try {
            while (record.hasRemaining()) {
                length += channel.write(record, length);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long sizeBytes() {
        return length;
    }

    /// The batches in the order written. They may be kept.
    public Iterator<Batch> batches() {
        return new Iterator<>() {
            private long position;

            @Override
            public boolean hasNext() {
                return position < length;
            }

            @Override
            public Batch next() {
                byte[] encoded = recordAt(position);
                position += Integer.BYTES + encoded.length;
                return BatchCodec.decode(types, encoded);
            }
        };
    }

    /// The batch that was written when the file had this size.
    public Batch batchAt(long offset) {
        return BatchCodec.decode(types, recordAt(offset));
    }

    /// @return false if the sink wanted no more
    public boolean replay(BatchSink sink) {
        return sink.acceptAll(batches());
    }

    @Override
    public void close() {
        onClose.accept(this);
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] recordAt(long offset) {
        return read(offset + Integer.BYTES, read(offset, Integer.BYTES).getInt(0)).array();
    }

    private ByteBuffer read(long position, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        try {
            while (bytes.hasRemaining()) {
                if (channel.read(bytes, position + bytes.position()) < 0) {
                    throw new IOException("a spill file is cut short");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }
}

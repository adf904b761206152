package io.coppice.datanode.segment;

import io.coppice.engine.serial.Serial;
import io.coppice.engine.spill.DiskSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Appends blocks to a new segment file.
final class BlockFile implements AutoCloseable {
    private final FileChannel channel;
    private final DiskSpace space;
    private long length;

    BlockFile(Path path, DiskSpace space) {
        this.space = space;
        try {
            channel =
                    FileChannel.open(
                            path,
                            StandardOpenOption.CREATE,
                            StandardOpenOption.TRUNCATE_EXISTING,
                            StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        append(
                ByteLayouts.allocate(2 * Integer.BYTES)
                        .putInt(Footer.MAGIC)
                        .putInt(Footer.FORMAT)
                        .flip());
    }

    /// The places and checksums of a series of blocks.
    final class Series {
        private final LongStream.Builder offsets = LongStream.builder();
        private final IntStream.Builder lengths = IntStream.builder();
        private final IntStream.Builder checksums = IntStream.builder();

        void add(ByteBuffer block) {
            space.claim(block.remaining());
            offsets.add(length);
            lengths.add(block.remaining());
            checksums.add(ByteLayouts.checksum(block));
            append(block);
        }

        Footer.Blocks finish() {
            return new Footer.Blocks(
                    offsets.build().toArray(),
                    lengths.build().toArray(),
                    checksums.build().toArray());
        }
    }

    long length() {
        return length;
    }

    /// Writes the footer and makes the file's content durable.
    void finish(Footer footer) {
        ByteBuffer bytes = ByteBuffer.wrap(Serial.write(footer));
        ByteBuffer trailer =
                ByteLayouts.allocate(Footer.TRAILER_BYTES)
                        .putInt(bytes.remaining())
                        .putInt(ByteLayouts.checksum(bytes))
                        .putInt(Footer.MAGIC)
                        .flip();
        space.claim(bytes.remaining());
        append(bytes);
        append(trailer);
        try {
            channel.force(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void append(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                length += channel.write(bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

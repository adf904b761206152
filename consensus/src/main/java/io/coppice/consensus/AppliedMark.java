package io.coppice.consensus;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;

/// The index of the last entry that a replica applied, which tells damage to its log from a torn write.
///
///     file = index:i64 ~index:i64
///
/// An entry is synced before it is applied, and the mark is written before anyone hears the result.
/// The mark itself is not synced: after a power cut it may be old, and is still true.
final class AppliedMark implements AutoCloseable {
    private static final int BYTES = 2 * Long.BYTES;

    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BYTES);
    private long marked;

    /// Call once the log is known to be whole.
    AppliedMark(Path file) throws IOException {
        OptionalLong known = read(file);
        marked = known.orElse(-1);
        if (known.isEmpty()) {
            Durable.write(file, encode(ByteBuffer.allocate(BYTES), marked).array());
        }
        channel = FileChannel.open(file, StandardOpenOption.WRITE);
    }

    static OptionalLong read(Path file) throws IOException {
        ByteBuffer content =
                ByteBuffer.wrap(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
        return content.limit() == BYTES && content.getLong(0) == ~content.getLong(Long.BYTES)
                ? OptionalLong.of(content.getLong(0))
                : OptionalLong.empty();
    }

    /// Only the applying thread calls it.
    void advance(long index) throws IOException {
        if (index > marked) {
            channel.write(encode(buffer, index), 0);
            marked = index;
        }
    }

    private static ByteBuffer encode(ByteBuffer into, long index) {
        return into.clear().putLong(index).putLong(~index).flip();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

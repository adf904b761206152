package io.coppice.consensus;

import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/// The files of a [SharedLog]. One thread appends at a time; [#read] may run meanwhile.
///
///     NUMBER    entries from that number on, then zeros
///     applied   see AppliedMark
///     entry = length:i32 checksum:i32 number:i64 stream:i64 term:i64 content
final class SharedLogFiles implements AutoCloseable {
    /// @param stream the number of the entry that opened its stream
    record Entry(long number, long stream, long term, ByteString content) {}

    private static final int CHECKED_FROM = 2 * Integer.BYTES;
    private static final int HEADER_BYTES = CHECKED_FROM + 3 * Long.BYTES;
    private static final int MAX_CONTENT_BYTES = 2 * Replica.MAX_ENTRY_BYTES;
    private static final int FULL_FILE_BYTES = 8 << 20;

    /// A write over zeros changes no size, so its sync needs no entry in the file system's journal.
    private static final int ZEROS_AHEAD_BYTES = 256 << 10;

    private final Path folder;
    private final AppliedMark mark;
    private @Nullable FileChannel file;

    /// A file that may not be written any further counts as full.
    private long writtenBytes = FULL_FILE_BYTES;

    private long allocatedBytes;

    /// Call once the log is known to be whole.
    SharedLogFiles(Path folder) throws IOException {
        this.folder = folder;
        mark = new AppliedMark(markIn(folder));
    }

    private static Path markIn(Path folder) {
        return folder.resolve("applied");
    }

    /// The files in a folder that are named by a number, in its order.
    static NavigableMap<Long, Path> numberedIn(Path folder) throws IOException {
        NavigableMap<Long, Path> files = new TreeMap<>();
        for (Path path : Files.exists(folder) ? Durable.list(folder) : List.<Path>of()) {
            String name = path.getFileName().toString();
            if (name.matches("\\d{19}")) {
                files.put(Long.parseLong(name), path);
            }
        }
        return files;
    }

    static Path numbered(Path folder, long number) {
        return folder.resolve(String.format(Locale.ROOT, "%019d", number));
    }

    /// Reads from the start of the file that has an entry, or else of the oldest. A torn entry is left behind with
    /// the rest of its file, as none of that was synced.
    ///
    /// @return the number of the last entry, or zero
    /// @throws IOException if an entry that was acknowledged is damaged or missing
    static long read(Path folder, long from, Consumer<Entry> reader) throws IOException {
        long acknowledged = AppliedMark.read(markIn(folder)).orElse(0);
        NavigableMap<Long, Path> all = numberedIn(folder);
        NavigableMap<Long, Path> files =
                all.tailMap(requireNonNullElse(all.floorKey(from), 0L), true);
        long last = files.isEmpty() ? 0 : files.firstKey() - 1;
        for (Map.Entry<Long, Path> each : files.entrySet()) {
            if (each.getKey() != last + 1) {
                throw damaged(folder, last + 1);
            }
            long end = requireNonNullElse(files.higherKey(each.getKey()), Long.MAX_VALUE);
            try (DataInputStream in =
                    new DataInputStream(
                            new BufferedInputStream(Files.newInputStream(each.getValue())))) {
                for (Entry entry;
                        last + 1 < end && (entry = next(in)) != null && entry.number() == last + 1;
                        last++) {
                    reader.accept(entry);
                }
            }
        }
        if (acknowledged > last) {
            throw damaged(folder, last + 1);
        }
        return last;
    }

    static IOException damaged(Path folder, long entry) {
        return new IOException("the log in " + folder + " is damaged at entry " + entry);
    }

    /// Null at the first that is not whole.
    private static @Nullable Entry next(DataInputStream in) throws IOException {
        try {
            int length = in.readInt();
            if (length < 0 || length > MAX_CONTENT_BYTES) {
                return null;
            }
            ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + length).putInt(length);
            in.readFully(bytes.array(), bytes.position(), bytes.remaining());
            return bytes.getInt() == checksum(bytes.array(), 0, bytes.limit())
                    ? new Entry(
                            bytes.getLong(),
                            bytes.getLong(),
                            bytes.getLong(),
                            ByteString.copyFrom(bytes))
                    : null;
        } catch (EOFException _) {
            return null;
        }
    }

    private static int checksum(byte[] bytes, int start, int end) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start + CHECKED_FROM, end - start - CHECKED_FROM);
        return (int) checksum.getValue();
    }

    /// Writes entries that follow the last, and syncs them. After a failure they go to a new file, since the kernel may
    /// take pages for clean that it could not write.
    void append(List<Entry> entries) throws IOException {
        FileChannel channel =
                file != null && writtenBytes < FULL_FILE_BYTES
                        ? file
                        : startFile(entries.getFirst().number());
        long start = writtenBytes;
        writtenBytes = FULL_FILE_BYTES;
        long end = write(channel, encode(entries), start);
        if (end > allocatedBytes) {
            allocatedBytes = write(channel, ByteBuffer.allocate(ZEROS_AHEAD_BYTES), end);
        }
        channel.force(false);
        mark.advance(entries.getLast().number());
        writtenBytes = end;
    }

    private static ByteBuffer encode(List<Entry> entries) {
        int size = 0;
        for (Entry entry : entries) {
            size = Math.addExact(size, HEADER_BYTES + entry.content().size());
        }
        ByteBuffer bytes = ByteBuffer.allocate(size);
        for (Entry entry : entries) {
            int start = bytes.position();
            bytes.putInt(entry.content().size()).putInt(0);
            bytes.putLong(entry.number()).putLong(entry.stream()).putLong(entry.term());
            entry.content().copyTo(bytes);
            bytes.putInt(start + Integer.BYTES, checksum(bytes.array(), start, bytes.position()));
        }
        return bytes.flip();
    }

    /// Returns the position after the bytes.
    private static long write(FileChannel channel, ByteBuffer bytes, long position)
            throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes, position + bytes.position());
        }
        return position + bytes.limit();
    }

    /// A file that has this name already holds no entry that was synced. It is emptied, as it may be the only one left.
    private FileChannel startFile(long first) throws IOException {
        closeFile();
        file =
                FileChannel.open(
                        numbered(folder, first),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.TRUNCATE_EXISTING,
                        StandardOpenOption.WRITE);
        file.force(true);
        Durable.sync(folder);
        writtenBytes = 0;
        allocatedBytes = 0;
        return file;
    }

    /// Deletes the files before the one that has an entry. They go in order, so that a crash leaves no gap.
    void deleteBefore(long number) throws IOException {
        NavigableMap<Long, Path> files = numberedIn(folder);
        for (Path old : files.headMap(requireNonNullElse(files.floorKey(number), 0L)).values()) {
            Files.delete(old);
            Durable.sync(folder);
        }
    }

    private void closeFile() throws IOException {
        try (FileChannel _ = file) {
            file = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (mark) {
            closeFile();
        }
    }
}

package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32C;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/// Where a group that can have no follower logs its commands, in place of Ratis's log. The thread that
/// commits writes and syncs it, which saves the hand-offs between Ratis's three threads.
///
///     local/NUMBER    entries from that number on, then zeros
///     local/applied   see AppliedMark
///     entry = length:i32 checksum:i32 number:i64 term:i64 content
///
/// An entry comes after Ratis's entries of its term, and before those of any later term. One thread uses it at a time.
final class LocalLog implements AutoCloseable {
    /// @param content see [EntryFormat]
    record Entry(long number, long term, ByteString content) {}

    private static final int CHECKED_FROM = 2 * Integer.BYTES;
    private static final int HEADER_BYTES = CHECKED_FROM + 2 * Long.BYTES;
    private static final int MAX_CONTENT_BYTES = 2 * Replica.MAX_ENTRY_BYTES;

    /// A write over zeros changes no size, so its sync needs no entry in the file system's journal.
    private static final int ZEROS_AHEAD_BYTES = 256 << 10;

    private final Path folder;
    private final Path markFile;
    private final ArrayDeque<Entry> unreplayed = new ArrayDeque<>();
    private long last;
    private @Nullable AppliedMark mark;
    private @Nullable FileChannel file;
    private long writtenBytes;
    private long allocatedBytes;

    LocalLog(Path folder) {
        this.folder = folder;
        markFile = folder.resolve("applied");
    }

    /// Reads the entries that follow a checkpoint. A torn one is left behind with all after it, as none of them was synced.
    ///
    /// @throws IOException if an entry that was acknowledged is damaged or missing
    void recover(long checkpointed) throws IOException {
        last = checkpointed;
        for (Path each : files()) {
            if (Long.parseLong(each.getFileName().toString()) > last + 1) {
                throw damaged();
            }
            read(each);
        }
        if (AppliedMark.read(markFile).orElse(0) > last) {
            throw damaged();
        }
        // What an earlier process wrote last may be in memory only, and is about to count as
        // stored.
        Durable.syncTree(folder);
    }

    private IOException damaged() {
        return new IOException("the log in " + folder + " is damaged at entry " + (last + 1));
    }

    private List<Path> files() throws IOException {
        return Files.exists(folder)
                ? Durable.list(folder).stream()
                        .filter(path -> path.getFileName().toString().matches("\\d{19}"))
                        .toList()
                : List.of();
    }

    private void read(Path path) throws IOException {
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
            for (Entry entry = next(in); entry != null; entry = next(in)) {
                if (entry.number() == last + 1) {
                    unreplayed.add(entry);
                    last++;
                }
            }
        }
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
            return bytes.getInt() == checksum(bytes.array())
                    ? new Entry(bytes.getLong(), bytes.getLong(), ByteString.copyFrom(bytes))
                    : null;
        } catch (EOFException _) {
            return null;
        }
    }

    private static int checksum(byte[] entry) {
        CRC32C checksum = new CRC32C();
        checksum.update(entry, CHECKED_FROM, entry.length - CHECKED_FROM);
        return (int) checksum.getValue();
    }

    /// Removes the next entry that was recovered, if it comes before those of `term`.
    @Nullable Entry takeRecoveredBefore(long term) {
        return !unreplayed.isEmpty() && unreplayed.getFirst().term() < term
                ? unreplayed.removeFirst()
                : null;
    }

    /// The number of the last entry that has been appended or taken, or zero.
    long applied() {
        return last - unreplayed.size();
    }

    void append(long term, ByteString content, Durability durability) throws IOException {
        ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + content.size());
        entry.putInt(content.size()).putInt(0).putLong(last + 1).putLong(term);
        content.copyTo(entry);
        entry.putInt(Integer.BYTES, checksum(entry.array())).flip();

        FileChannel channel = file != null ? file : startFile();
        writtenBytes = write(channel, entry, writtenBytes);
        if (writtenBytes > allocatedBytes) {
            allocatedBytes = write(channel, ByteBuffer.allocate(ZEROS_AHEAD_BYTES), writtenBytes);
        }
        if (durability == Durability.IMMEDIATE) {
            channel.force(false);
            requireNonNull(mark).advance(last + 1);
        }
        last++;
    }

    /// Returns the position after the bytes.
    private static long write(FileChannel channel, ByteBuffer bytes, long position)
            throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes, position + bytes.position());
        }
        return position + bytes.limit();
    }

    /// A file that has this name already holds no whole entry.
    private FileChannel startFile() throws IOException {
        if (mark == null) {
            Durable.createDirectories(folder);
            mark = new AppliedMark(markFile);
        }
        Path path = folder.resolve(String.format(Locale.ROOT, "%019d", last + 1));
        Files.deleteIfExists(path);
        file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        writtenBytes = 0;
        allocatedBytes = 0;
        Durable.sync(folder);
        return file;
    }

    /// Deletes the entries, once a durable checkpoint holds all up to [#applied].
    void purge() throws IOException {
        if (!unreplayed.isEmpty()) {
            return;
        }
        closeFile();
        for (Path each : files()) {
            Files.delete(each);
        }
        if (mark == null) {
            // The group may now get followers, whose checkpoints know nothing of this log.
            Durable.deleteAtomically(folder, folder.resolveSibling("local-deleted"));
        }
    }

    private void closeFile() throws IOException {
        try (FileChannel _ = file) {
            file = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (AppliedMark _ = mark) {
            closeFile();
        }
    }
}

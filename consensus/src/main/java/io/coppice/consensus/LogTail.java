package io.coppice.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;

/// The newest file of a Ratis log, and how much of it is whole. Ratis itself forgives a torn entry
/// only at the end of a file, which its preallocated zeros make rare.
///
///     file  = "RaftLog1" entry* 0*
///     entry = length:varint protobuf checksum:i32
final class LogTail {
    private static final Pattern NAME = Pattern.compile("log_(?:inprogress_(\\d+)|(\\d+)-(\\d+))");
    private static final byte[] HEADER = "RaftLog1".getBytes(UTF_8);
    private static final int TERM_TAG = 8;
    private static final int INDEX_TAG = 16;
    private static final long OPEN = Long.MAX_VALUE;

    /// @param last as its name says, or [#OPEN]
    record LogFile(Path path, long first, long last) {}

    private final LogFile file;
    private final byte[] bytes;
    private int wholeBytes;
    private long lastIndex;

    LogTail(LogFile file) throws IOException {
        this.file = file;
        bytes = Files.readAllBytes(file.path());
        lastIndex = file.first() - 1;
        if (Arrays.equals(HEADER, Arrays.copyOf(bytes, HEADER.length))) {
            wholeBytes = HEADER.length;
            while (lastIndex < file.last() && isWhole(wholeBytes, lastIndex + 1)) {
                wholeBytes = (int) endOfEntry(wholeBytes);
                lastIndex++;
            }
        }
    }

    /// Oldest first.
    static List<LogFile> filesIn(Path folder) throws IOException {
        List<LogFile> files = new ArrayList<>();
        for (Path path : Durable.list(folder)) {
            Matcher name = NAME.matcher(path.getFileName().toString());
            if (name.matches()) {
                files.add(
                        name.group(1) != null
                                ? new LogFile(path, Long.parseLong(name.group(1)), OPEN)
                                : new LogFile(
                                        path,
                                        Long.parseLong(name.group(2)),
                                        Long.parseLong(name.group(3))));
            }
        }
        files.sort(Comparator.comparingLong(LogFile::first));
        return files;
    }

    /// That of the last whole entry.
    long lastIndex() {
        return lastIndex;
    }

    /// Whether what follows the whole entries is nothing, or the beginning of one write. This is all
    /// there is to go by where no [AppliedMark] says what was acknowledged.
    boolean endsInUnfinishedWrite() {
        if (file.last() != OPEN) {
            return lastIndex == file.last();
        }
        int written = bytes.length;
        while (written > wholeBytes && bytes[written - 1] == 0) {
            written--;
        }
        long end = wholeBytes == 0 ? HEADER.length : endOfEntry(wholeBytes);
        return written < end
                && IntStream.range(wholeBytes, written).noneMatch(at -> isWhole(at, lastIndex + 2));
    }

    /// Leaves only the whole entries, under a name that agrees with them.
    void cut() throws IOException {
        if (lastIndex < file.first()) {
            Files.delete(file.path());
            return;
        }
        try (FileChannel channel = FileChannel.open(file.path(), StandardOpenOption.WRITE)) {
            channel.truncate(wholeBytes).force(true);
        }
        if (file.last() != OPEN && lastIndex < file.last()) {
            Files.move(
                    file.path(),
                    file.path().resolveSibling("log_" + file.first() + "-" + lastIndex),
                    StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private boolean isWhole(int start, long index) {
        long end = endOfEntry(start);
        if (end > bytes.length || !isNumbered(start, index)) {
            return false;
        }
        int checksumAt = (int) end - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, checksumAt - start);
        return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(checksumAt);
    }

    /// Past the end of the file if the length itself is cut off.
    private long endOfEntry(int start) {
        CodedInputStream in = readerAt(start);
        try {
            long length = Integer.toUnsignedLong(in.readRawVarint32());
            return length + start + in.getTotalBytesRead() + Integer.BYTES;
        } catch (IOException _) {
            return Long.MAX_VALUE;
        }
    }

    /// An entry opens with its term and its index, which protobuf leaves out if it is zero.
    private boolean isNumbered(int start, long index) {
        CodedInputStream in = readerAt(start);
        try {
            return in.readRawVarint32() > 0
                    && in.readRawByte() == TERM_TAG
                    && in.readUInt64() > 0
                    && (index == 0 || (in.readRawByte() == INDEX_TAG && in.readUInt64() == index));
        } catch (IOException _) {
            return false;
        }
    }

    private CodedInputStream readerAt(int start) {
        return CodedInputStream.newInstance(bytes, start, bytes.length - start);
    }
}

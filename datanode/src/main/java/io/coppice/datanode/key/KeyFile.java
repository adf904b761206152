package io.coppice.datanode.key;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/// One index's keys for one segment, in order, each with its row's position. Any thread may read it.
///
///     file  = format count width varyingCount hasPositions varying* position* keys checksum
///     keys  = template:u8[width] u8[varyingCount]*    when all keys have one width
///           | offset[count + 1] u8*                   when width is 0
///
/// Numbers are big-endian and 32 bits wide. Keys of one width store only the bytes in which any two
/// differ, so a million small integers take three bytes each. Positions are left out when the rows
/// are in key order.
public final class KeyFile {
    static final int FORMAT = 1;

    private static final ValueLayout.OfInt INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int HEADER_INTS = 5;

    private final MemorySegment file;
    private final int count;
    private final int[] varying;
    private final boolean hasPositions;
    private final byte[] template;
    private final long positionsOffset;
    private final long tableOffset;
    private final long keysOffset;
    private final byte[] first;
    private final byte[] last;

    KeyFile(MemorySegment file) {
        this.file = file;
        count = file.getAtIndex(INT, 1);
        int width = file.getAtIndex(INT, 2);
        varying = file.asSlice(HEADER_INTS * 4L, file.getAtIndex(INT, 3) * 4L).toArray(INT);
        hasPositions = file.getAtIndex(INT, 4) != 0;
        positionsOffset = (HEADER_INTS + varying.length) * 4L;
        tableOffset = positionsOffset + (hasPositions ? count * 4L : 0);
        template = file.asSlice(tableOffset, width).toArray(ValueLayout.JAVA_BYTE);
        keysOffset = tableOffset + (width > 0 ? width : (count + 1) * 4L);
        first = count == 0 ? new byte[0] : key(0);
        last = count == 0 ? new byte[0] : key(count - 1);
    }

    /// Maps a file for as long as `arena` lives. One that is missing, damaged or of another format
    /// gives nothing, and is to be built again from its segment.
    public static Optional<KeyFile> open(Path path, Arena arena) throws IOException {
        if (!Files.exists(path) || Files.size(path) < (HEADER_INTS + 1) * 4L) {
            return Optional.empty();
        }
        try (FileChannel channel = FileChannel.open(path)) {
            MemorySegment file =
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            long end = file.byteSize() - Integer.BYTES;
            boolean sound = file.get(INT, 0) == FORMAT && checksum(file, end) == file.get(INT, end);
            return sound ? Optional.of(new KeyFile(file)) : Optional.empty();
        }
    }

    private static int checksum(MemorySegment file, long length) {
        CRC32C checksum = new CRC32C();
        byte[] piece = new byte[1 << 16];
        for (long offset = 0; offset < length; offset += piece.length) {
            int size = (int) Math.min(piece.length, length - offset);
            MemorySegment.copy(file, ValueLayout.JAVA_BYTE, offset, piece, 0, size);
            checksum.update(piece, 0, size);
        }
        return (int) checksum.getValue();
    }

    public int count() {
        return count;
    }

    public long sizeBytes() {
        return file.byteSize();
    }

    public int position(int rank) {
        return hasPositions ? file.get(INT, positionsOffset + rank * 4L) : rank;
    }

    public byte[] key(int rank) {
        if (template.length == 0) {
            return variableKey(rank).toArray(ValueLayout.JAVA_BYTE);
        }
        return fill(template.clone(), rank);
    }

    /// Whether the key at `rank` equals the one before it.
    public boolean repeats(int rank) {
        if (template.length == 0) {
            return variableKey(rank - 1).mismatch(variableKey(rank)) < 0;
        }
        long offset = keysOffset + (long) rank * varying.length;
        return MemorySegment.mismatch(
                        file,
                        offset - varying.length,
                        offset,
                        file,
                        offset,
                        offset + varying.length)
                < 0;
    }

    /// The rank of the first key that is not below `key`, or the count if there is none.
    public int rankOf(byte[] key) {
        return isOutside(key) ? rankOutside(key) : search(key, 0, count);
    }

    /// [#rankOf] for a key that is known to lie at `from` or later, and probably near.
    public int rankOf(byte[] key, int from) {
        if (isOutside(key)) {
            return Math.max(from, rankOutside(key));
        }
        byte[] scratch = template.clone();
        int low = from;
        int high = from;
        for (int step = 1; high < count && isBelow(high, key, scratch); step *= 2) {
            low = high + 1;
            high += step;
        }
        return search(key, low, Math.min(high, count));
    }

    private boolean isOutside(byte[] key) {
        return Arrays.compareUnsigned(key, first) <= 0 || Arrays.compareUnsigned(key, last) > 0;
    }

    private int rankOutside(byte[] key) {
        return Arrays.compareUnsigned(key, first) <= 0 ? 0 : count;
    }

    private int search(byte[] key, int from, int to) {
        byte[] scratch = template.clone();
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isBelow(middle, key, scratch)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isBelow(int rank, byte[] key, byte[] scratch) {
        return Arrays.compareUnsigned(template.length == 0 ? key(rank) : fill(scratch, rank), key)
                < 0;
    }

    private byte[] fill(byte[] key, int rank) {
        long offset = keysOffset + (long) rank * varying.length;
        for (int i = 0; i < varying.length; i++) {
            key[varying[i]] = file.get(ValueLayout.JAVA_BYTE, offset + i);
        }
        return key;
    }

    private MemorySegment variableKey(int rank) {
        int start = file.get(INT, tableOffset + rank * 4L);
        return file.asSlice(
                keysOffset + start, file.get(INT, tableOffset + (rank + 1) * 4L) - (long) start);
    }
}

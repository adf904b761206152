package io.coppice.regress.power;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/// A file's pages as they were at its last sync, for those that have been written since.
final class VolatileFile implements VolatileDisk.Inode {
    private static final int PAGE = 4096;

    private Path pin;
    private final BitSet dirty = new BitSet();

    /// A dirty page that is not here lay past the end.
    private final Map<Integer, byte[]> syncedPages = new HashMap<>();

    private long syncedSize;

    VolatileFile(Path pin) throws IOException {
        this.pin = pin;
        syncedSize = Files.size(pin);
    }

    Path pin() {
        return pin;
    }

    /// Call before the bytes from `start` up to `end` are written or cut off.
    void beforeChange(long start, long end) throws IOException {
        int first = (int) (start / PAGE);
        int limit = (int) Math.ceilDiv(end, PAGE);
        for (int page = dirty.nextClearBit(first);
                page < limit && (long) page * PAGE < syncedSize;
                page = dirty.nextClearBit(page + 1)) {
            try (RandomAccessFile file = new RandomAccessFile(pin.toString(), "r")) {
                byte[] content = new byte[PAGE];
                file.seek((long) page * PAGE);
                file.readFully(
                        content, 0, Math.clamp(file.length() - file.getFilePointer(), 0, PAGE));
                syncedPages.put(page, content);
            }
        }
        dirty.set(first, Math.max(first, limit));
    }

    /// Says that none of its content is synced yet.
    void markNew() throws IOException {
        syncedSize = 0;
        beforeChange(0, Files.size(pin));
    }

    void sync() throws IOException {
        syncedSize = Files.size(pin);
        syncedPages.clear();
        dirty.clear();
    }

    /// Pages reach the disk in any order, and the one on its way may end at any byte.
    ///
    /// @param survival the chance of each page, and of the new size
    void loseUnsynced(RandomGenerator random, double survival) throws IOException {
        if (dirty.isEmpty()) {
            return;
        }
        pin = Files.copy(pin, pin.resolveSibling(pin.getFileName() + ".torn"));
        try (RandomAccessFile file = new RandomAccessFile(pin.toString(), "rw")) {
            long size = random.nextDouble() < survival ? file.length() : syncedSize;
            for (int page : dirty.stream().toArray()) {
                if (random.nextDouble() >= survival) {
                    int kept = survival > 0 && random.nextBoolean() ? random.nextInt(PAGE) : 0;
                    file.seek((long) page * PAGE + kept);
                    file.write(syncedPages.getOrDefault(page, new byte[PAGE]), kept, PAGE - kept);
                }
            }
            file.setLength(size);
        }
    }
}

package io.coppice.datanode.index;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import java.util.concurrent.ThreadLocalRandom;

/// Remembers which row last had a key, since a search of RocksDB costs as much as the rest of a point read.
///
/// A hint is checked against its row like any entry, so it may be lost, torn or wrong: threads need no lock, and
/// nothing is ever removed.
///
///     slot = tag:24 rowId:40
final class RowHints {
    static final long NONE = 0;

    private static final int ID_BITS = 40;
    private static final int TAG_BITS = Long.SIZE - ID_BITS;
    private static final long ID_MASK = (1L << ID_BITS) - 1;

    /// One line of the processor's cache.
    private static final int BUCKET_SLOTS = 8;

    /// The tag is the hash's next bits, so a slot tells its bucket in any larger table.
    private static final int FIRST_BUCKET_BITS = 8;

    private final int maxSlots;
    private volatile long[] slots = new long[BUCKET_SLOTS << FIRST_BUCKET_BITS];

    /// A guess, as threads race for it.
    private int filled;

    RowHints(long maxBytes) {
        maxSlots = Math.toIntExact(maxBytes / Long.BYTES);
    }

    /// The id of a row that may have the key, or [#NONE].
    long find(Keyspace space, Bytes key) {
        long hash = hashOf(space, key);
        long[] table = slots;
        int first = bucketOf(hash, table);
        for (int slot = first; slot < first + BUCKET_SLOTS; slot++) {
            if (table[slot] >>> ID_BITS == tagOf(hash)) {
                return table[slot] & ID_MASK;
            }
        }
        return NONE;
    }

    void remember(Keyspace space, Bytes key, long rowId) {
        long[] table = slots;
        if (put(table, hashOf(space, key), rowId)
                && ++filled > table.length / 2
                && 2 * table.length <= maxSlots) {
            grow(table.length);
        }
    }

    /// Returns whether it has taken an empty slot.
    private static boolean put(long[] table, long hash, long rowId) {
        int first = bucketOf(hash, table);
        int slot = first;
        while (slot < first + BUCKET_SLOTS
                && table[slot] != 0
                && table[slot] >>> ID_BITS != tagOf(hash)) {
            slot++;
        }
        if (slot == first + BUCKET_SLOTS) {
            slot = first + ThreadLocalRandom.current().nextInt(BUCKET_SLOTS);
        }
        boolean empty = table[slot] == 0;
        table[slot] = tagOf(hash) << ID_BITS | (rowId & ID_MASK);
        return empty;
    }

    private synchronized void grow(int from) {
        long[] old = slots;
        if (old.length != from) {
            return;
        }
        long[] larger = new long[2 * from];
        for (int slot = 0; slot < from; slot++) {
            if (old[slot] != 0) {
                long lowBits = (slot / BUCKET_SLOTS) % (1 << FIRST_BUCKET_BITS);
                put(larger, (old[slot] >>> ID_BITS) << FIRST_BUCKET_BITS | lowBits, old[slot]);
            }
        }
        slots = larger;
    }

    private static long hashOf(Keyspace space, Bytes key) {
        return Hashes.ofLong(Hashes.ofBytes(key) + space.hashCode());
    }

    private static int bucketOf(long hash, long[] table) {
        return ((int) hash * BUCKET_SLOTS) & (table.length - 1);
    }

    private static long tagOf(long hash) {
        return (hash >>> FIRST_BUCKET_BITS) & ((1L << TAG_BITS) - 1);
    }
}

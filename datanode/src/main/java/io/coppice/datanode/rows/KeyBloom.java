package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;

/// A bloom filter of keys, with each key's bits in one word. One thread adds to it; any may read it meanwhile.
final class KeyBloom {
    private static final int KEYS_PER_WORD = 4;
    static final int MAX_BYTES_PER_KEY = 2 * Long.BYTES / KEYS_PER_WORD;

    private final long[] words;
    private int count;

    KeyBloom(int capacity) {
        words = new long[2 * Integer.highestOneBit(Math.max(1, capacity / KEYS_PER_WORD))];
    }

    boolean isFull() {
        return count >= words.length * KEYS_PER_WORD;
    }

    int count() {
        return count;
    }

    void add(Bytes key) {
        long hash = Hashes.ofBytes(key);
        words[wordOf(hash)] |= bitsOf(hash);
        count++;
    }

    /// It can rule out only a range of a single key.
    boolean mayHaveAny(KeyRange range) {
        if (!range.single()) {
            return true;
        }
        long hash = Hashes.ofBytes(Bytes.of(range.low()));
        return (words[wordOf(hash)] & bitsOf(hash)) == bitsOf(hash);
    }

    private int wordOf(long hash) {
        return (int) (hash >>> Integer.SIZE) & (words.length - 1);
    }

    private static long bitsOf(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
    }
}

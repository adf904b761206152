package io.coppice.datanode.rows;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;

/// A bloom filter of keys, with each key's bits in one word. One thread adds to it; any may read it meanwhile.
final class KeyBloom {
    private static final int KEYS_PER_WORD = 4;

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

    void add(byte[] key) {
        long hash = Hashes.ofBytes(Bytes.of(key));
        words[wordOf(hash)] |= bitsOf(hash);
        count++;
    }

    boolean mayContain(byte[] key) {
        long hash = Hashes.ofBytes(Bytes.of(key));
        return (words[wordOf(hash)] & bitsOf(hash)) == bitsOf(hash);
    }

    private int wordOf(long hash) {
        return (int) (hash >>> Integer.SIZE) & (words.length - 1);
    }

    private static long bitsOf(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
    }
}

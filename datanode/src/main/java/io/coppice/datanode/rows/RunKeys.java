package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;

/// One index's keys for one segment, end to end in their order, each with the position of its row. Any thread may
/// read it.
final class RunKeys {
    private static final int KEYS_PER_SAMPLE = 16;

    private final byte[] data;

    /// One more than there are keys, so that each ends where the next starts.
    private final int[] starts;

    private final int[] positions;
    private final KeyBloom bloom;

    /// How many bytes all keys start with.
    private final int shared;

    /// The next eight bytes of every few keys. A search of these stays in the processor's cache.
    private final long[] samples;

    RunKeys(SortedKeys keys) {
        data = new byte[Math.toIntExact(keys.sizeBytes())];
        starts = new int[keys.count() + 1];
        positions = new int[keys.count()];
        bloom = new KeyBloom(keys.count());
        for (int rank = 0; rank < positions.length; rank++) {
            Bytes key = keys.view(rank);
            System.arraycopy(key.array(), key.start(), data, starts[rank], key.length());
            starts[rank + 1] = starts[rank] + key.length();
            positions[rank] = keys.position(rank);
            bloom.add(key);
        }
        int last = Math.max(0, count() - 1);
        shared =
                count() == 0
                        ? 0
                        : Math.max(
                                0,
                                Arrays.mismatch(
                                        data, 0, starts[1], data, starts[last], starts[last + 1]));
        samples = new long[Math.ceilDiv(count(), KEYS_PER_SAMPLE)];
        Arrays.setAll(
                samples,
                i -> sampleOf(data, starts[i * KEYS_PER_SAMPLE], starts[i * KEYS_PER_SAMPLE + 1]));
    }

    /// The heap that it takes for so many keys, of so many bytes in all.
    static long sizeBytes(long count, long keyBytes) {
        return keyBytes
                + (2 * Integer.BYTES + KeyBloom.MAX_BYTES_PER_KEY) * count
                + Long.BYTES * count / KEYS_PER_SAMPLE;
    }

    boolean mayHaveAny(KeyRange range) {
        return bloom.mayHaveAny(range);
    }

    int count() {
        return positions.length;
    }

    int position(int rank) {
        return positions[rank];
    }

    byte[] key(int rank) {
        return Arrays.copyOfRange(data, starts[rank], starts[rank + 1]);
    }

    /// The rank of the first key that is not below `key`, or the count if there is none.
    int rankOf(byte[] key) {
        // A segment often lies wholly to one side, as keys tend to rise with time.
        if (count() == 0 || isBelow(count() - 1, key)) {
            return count();
        }
        if (!isBelow(0, key)) {
            return 0;
        }
        long sample = sampleOf(key, 0, key.length);
        int below = samplesBelow(sample);
        boolean ties = below < samples.length && samples[below] == sample;
        int above =
                !ties
                        ? below
                        : sample == Long.MAX_VALUE ? samples.length : samplesBelow(sample + 1);
        return search(
                key,
                Math.max(0, below - 1) * KEYS_PER_SAMPLE + 1,
                Math.min(count() - 1, above * KEYS_PER_SAMPLE));
    }

    private int samplesBelow(long sample) {
        int low = 0;
        int high = samples.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (samples[middle] < sample) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /// Of two keys that start with the shared bytes, the one with the lesser sample is the lesser.
    private long sampleOf(byte[] bytes, int start, int end) {
        long word = 0;
        for (int at = start + shared; at < start + shared + Long.BYTES; at++) {
            word = word << Byte.SIZE | (at < end ? bytes[at] & 0xFF : 0);
        }
        return word ^ Long.MIN_VALUE;
    }

    /// [#rankOf] where it is `least` or more, and likely not much more.
    int rankFrom(int least, byte[] key) {
        int low = least;
        int step = 1;
        while (step <= count() - low && isBelow(low + step - 1, key)) {
            low += step;
            step *= 2;
        }
        return search(key, low, Math.min(count(), low + step - 1));
    }

    private int search(byte[] key, int least, int greatest) {
        int low = least;
        int high = greatest;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (isBelow(middle, key)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean isBelow(int rank, byte[] key) {
        return Arrays.compareUnsigned(data, starts[rank], starts[rank + 1], key, 0, key.length) < 0;
    }
}

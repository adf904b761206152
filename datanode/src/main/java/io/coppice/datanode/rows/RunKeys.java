package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;

/// One index's keys for one segment, end to end in their order, each with the position of its row. Any thread may
/// read it.
final class RunKeys {
    private final byte[] data;

    /// One more than there are keys, so that each ends where the next starts.
    private final int[] starts;

    private final int[] positions;
    private final KeyBloom bloom;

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
    }

    /// The heap that it takes for so many keys, of so many bytes in all.
    static long sizeBytes(long count, long keyBytes) {
        return keyBytes + (2 * Integer.BYTES + KeyBloom.MAX_BYTES_PER_KEY) * count;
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
        return isBelow(0, key) ? search(key, 1, count() - 1) : 0;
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

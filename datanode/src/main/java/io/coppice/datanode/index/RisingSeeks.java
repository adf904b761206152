package io.coppice.datanode.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/// Seeks entries in rising order, for one thread. What one seek has stepped over, no later one walks again.
final class RisingSeeks {
    private final RocksIterator iterator;
    private byte @Nullable [] sought;
    private byte @Nullable [] reached;

    /// @param iterator one that stops where the filtered bytes change
    RisingSeeks(RocksIterator iterator) {
        this.iterator = iterator;
    }

    /// The first entry from `target` on that has the same filtered bytes, if there is one.
    byte @Nullable [] firstFrom(byte[] target) throws RocksDBException {
        if (!hasPassed(target)) {
            iterator.seek(target);
            sought = target;
            reached = iterator.isValid() ? iterator.key() : null;
            if (reached == null) {
                iterator.status();
            }
        }
        return reached;
    }

    private boolean hasPassed(byte[] target) {
        int filtered = Keyspace.FILTERED_BYTES;
        return sought != null
                && Arrays.equals(sought, 0, filtered, target, 0, filtered)
                && (reached == null || Arrays.compareUnsigned(reached, target) >= 0);
    }
}

package io.coppice.datanode.key;

import io.coppice.engine.plan.SortKey;
import io.coppice.engine.sort.RowSorter;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/// One index's keys for one segment, in the order of key and row id. Any thread may read it.
public final class SortedKeys {
    private final BytesVector keys;
    private final int[] positions;
    private final long[] ids;
    private final int[] order;

    /// @param positions for each key, the position of its row
    /// @param ids for each key, the id of its row
    public SortedKeys(BytesVector keys, int[] positions, long[] ids) {
        this.keys = keys;
        this.positions = positions;
        this.ids = ids;
        Batch entries = new Batch(ids.length, keys, new LongVector(SqlType.INT8, ids, null));
        order =
                isAscending()
                        ? Rows.range(0, ids.length)
                        : RowSorter.order(
                                entries, List.of(SortKey.ascending(0), SortKey.ascending(1)));
    }

    private boolean isAscending() {
        for (int key = 1; key < ids.length; key++) {
            if (compare(key - 1, keys.data(), keys.starts()[key], keys.ends()[key]) >= 0) {
                return false;
            }
        }
        return true;
    }

    public int count() {
        return order.length;
    }

    public long sizeBytes() {
        return count() == 0 ? 0 : keys.ends()[count() - 1];
    }

    public int position(int rank) {
        return positions[order[rank]];
    }

    public long id(int rank) {
        return ids[order[rank]];
    }

    public Bytes view(int rank) {
        return keys.bytes(order[rank]);
    }

    public byte[] key(int rank) {
        return Arrays.copyOfRange(
                keys.data(), keys.starts()[order[rank]], keys.ends()[order[rank]]);
    }

    /// Whether the key at `rank` equals the one before it.
    public boolean repeats(int rank) {
        int key = order[rank];
        return rank > 0
                && compare(order[rank - 1], keys.data(), keys.starts()[key], keys.ends()[key]) == 0;
    }

    /// The rank of the first key that is not below `key`, or the count if there is none.
    public int rankOf(byte[] key) {
        int low = 0;
        int high = count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(order[middle], key, 0, key.length) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /// The rank of a key, or -1 if it is not here.
    public int find(byte[] key) {
        int rank = rankOf(key);
        return rank < count() && compare(order[rank], key, 0, key.length) == 0 ? rank : -1;
    }

    /// Gives the rank of each key that `others` has too.
    public void forEachShared(SortedKeys others, IntConsumer action) {
        if (count() == 0) {
            return;
        }
        int rank = 0;
        int other = others.rankOf(key(0));
        while (rank < count() && other < others.count()) {
            int sign = view(rank).compareTo(others.view(other));
            if (sign == 0) {
                action.accept(rank);
            }
            if (sign <= 0) {
                rank++;
            } else {
                other++;
            }
        }
    }

    private int compare(int key, byte[] other, int from, int to) {
        return Arrays.compareUnsigned(
                keys.data(), keys.starts()[key], keys.ends()[key], other, from, to);
    }
}

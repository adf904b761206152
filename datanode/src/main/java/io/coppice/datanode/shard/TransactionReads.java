package io.coppice.datanode.shard;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/// What a serializable transaction has read in one group. It is only on the leader, and is never undone: a
/// statement that was rolled back has told the client something too.
public final class TransactionReads {
    private static final long MAX_BYTES = 1 << 20;

    private static final int CHECKED_STEPS = 16;

    private final ReadSet plain = new ReadSet(MAX_BYTES);

    /// What constraints have looked at. The transaction's own rows and locks keep that as it was, while it has them.
    private final ReadSet guarded = new ReadSet(MAX_BYTES);

    private final AtomicInteger steps = new AtomicInteger();
    private volatile boolean undone;
    private volatile boolean removedOwnRow;

    void add(Shard shard, ShardRead read, boolean isGuarded) {
        (isGuarded ? guarded : plain).add(shard, read);
    }

    void noteUndone() {
        undone = true;
    }

    /// A row that it has added and removed again does not hold its key through the commit.
    public void noteOwnRowRemoved() {
        removedOwnRow = true;
    }

    /// Constraints see the newest commits, so after such a look it has not only read its snapshot.
    public boolean hasLookedPastSnapshot() {
        return !guarded.isEmpty();
    }

    /// Whether a query has read anything of a shard.
    public boolean hasRead(Shard shard) {
        return plain.contains(shard);
    }

    /// Counts a scan or a write, and tells whether to check the reads after it. A long transaction is checked ever more
    /// rarely, or the work would grow with the square of its length.
    public boolean isCheckDue() {
        int count = steps.incrementAndGet();
        return count <= CHECKED_STEPS || Integer.bitCount(count) == 1;
    }

    /// Those that another transaction could have overtaken.
    public Map<Shard, List<ShardRead>> toValidate() {
        Map<Shard, List<ShardRead>> all = new HashMap<>();
        plain.copyTo(all);
        if (undone || removedOwnRow) {
            guarded.copyTo(all);
        }
        return all;
    }
}

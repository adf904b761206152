package io.coppice.datanode.rows;

import io.coppice.datanode.key.SortedKeys;
import java.util.BitSet;

/// The keys of a new run that some other segment of the shard may have too, whether committed or not.
///
/// The store is searched once, with no lock held. Whoever adds entries after that compares them with
/// these keys, so the answer stays complete until it is closed.
public final class SharedKeys implements AutoCloseable {
    private final StoredIndex index;
    private final SortedKeys keys;
    private final BitSet ranks = new BitSet();

    SharedKeys(StoredIndex index, SortedKeys keys) {
        this.index = index;
        this.keys = keys;
    }

    /// Searches the store, and only then adds the run's own entries.
    void searchAndAdd(SegmentFile file) {
        index.loads().add(this);
        BitSet stored = index.store().findAny(index.space(), keys);
        synchronized (this) {
            ranks.or(stored);
        }
        index.add(file, keys, file.disk());
    }

    synchronized void compareWith(SortedKeys added) {
        if (!added.equals(keys)) {
            keys.forEachShared(added, ranks::set);
        }
    }

    /// All the run's keys.
    public SortedKeys keys() {
        return keys;
    }

    /// The ranks of those that may be shared; all, if the store has been replaced meanwhile.
    public synchronized BitSet ranks() {
        return index.isCurrent() ? (BitSet) ranks.clone() : allRanks();
    }

    public BitSet allRanks() {
        BitSet all = new BitSet();
        all.set(0, keys.count());
        return all;
    }

    @Override
    public void close() {
        index.loads().remove(this);
    }
}

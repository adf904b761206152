package io.coppice.datanode.rows;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/// A set of row ids that remembers which statement added each, so that statements can be undone and
/// need not see their own additions. Any thread may call it.
public final class RowIds {
    private static final int NONE = Integer.MAX_VALUE;

    private IdSet all = new IdSet();

    /// The first statement's ids are those that no later layer has, so one statement costs one bitmap.
    private int firstStatement = NONE;

    private final NavigableMap<Integer, IdSet> laterLayers = new TreeMap<>();

    /// They let most questions be answered without the lock.
    private volatile long least = Long.MAX_VALUE;

    private volatile long greatest = Long.MIN_VALUE;

    /// Adds an id that is not there yet.
    public synchronized void add(int statement, long id) {
        if (statement < firstStatement) {
            if (firstStatement != NONE) {
                IdSet ofFirst = IdSet.of(all.toBytes());
                laterLayers.values().forEach(ofFirst::removeAll);
                laterLayers.put(firstStatement, ofFirst);
            }
            firstStatement = statement;
        }
        all.add(id);
        if (statement != firstStatement) {
            laterLayers.computeIfAbsent(statement, _ -> new IdSet()).add(id);
        }
        if (id < least) {
            least = id;
        }
        if (id > greatest) {
            greatest = id;
        }
    }

    /// Fills an empty set with what [#toBytes] wrote.
    public synchronized void load(int statement, byte[] bytes) {
        if (bytes.length > 0) {
            all = IdSet.of(bytes);
            firstStatement = statement;
            least = all.first();
            greatest = all.last();
        }
    }

    public synchronized boolean isEmpty() {
        return firstStatement == NONE;
    }

    /// Its first ids, in rising order.
    public synchronized long[] lowest(int most) {
        return all.lowest(most);
    }

    /// A copy of its ids, in rising order.
    public synchronized LongStream stream() {
        return all.copy().stream();
    }

    public boolean contains(long id) {
        if (id < least || id > greatest) {
            return false;
        }
        synchronized (this) {
            return all.contains(id);
        }
    }

    /// Whether a statement numbered up to `statement` added the id.
    public synchronized boolean containsAt(int statement, long id) {
        if (statement < firstStatement || !contains(id)) {
            return false;
        }
        for (IdSet later : laterLayers.tailMap(statement, false).values()) {
            if (later.contains(id)) {
                return false;
            }
        }
        return true;
    }

    /// False only if [#containsAt] is false for every id from `low` to `high`.
    public synchronized boolean mayContainAt(int statement, long low, long high) {
        return firstStatement <= statement && low <= greatest && high >= least;
    }

    public synchronized void undoAfter(int statement) {
        while (laterLayers.higherKey(statement) != null) {
            all.removeAll(laterLayers.pollLastEntry().getValue());
        }
        if (firstStatement > statement) {
            all = new IdSet();
            firstStatement = NONE;
        }
    }

    /// The ids as [IdSet] stores them; no bytes for no ids.
    public synchronized byte[] toBytes() {
        return isEmpty() ? new byte[0] : all.toBytes();
    }

    /// Visits, in rising order, the ids that [#toBytes] wrote.
    public static void forEach(byte[] bytes, LongConsumer action) {
        if (bytes.length > 0) {
            IdSet.of(bytes).forEach(action);
        }
    }
}

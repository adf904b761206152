package io.coppice.datanode.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/// A set of row ids that remembers which statement added each, so that statements can be undone and
/// need not see their own additions. Statements add in order. Any thread may call it.
public final class RowIds {
    private static final int NONE = Integer.MAX_VALUE;

    private record Layer(int statement, IdSet ids) {}

    private IdSet all = new IdSet();

    /// The first statement's ids are those that no later layer has, so one statement costs one bitmap.
    private int firstStatement = NONE;

    private final List<Layer> laterLayers = new ArrayList<>(0);

    /// They let most questions be answered without the lock.
    private volatile long least = Long.MAX_VALUE;

    private volatile long greatest = Long.MIN_VALUE;

    /// Adds an id that is not there yet.
    public synchronized void add(int statement, long id) {
        firstStatement = Math.min(firstStatement, statement);
        all.add(id);
        if (statement != firstStatement) {
            if (laterLayers.isEmpty() || laterLayers.getLast().statement() != statement) {
                laterLayers.add(new Layer(statement, new IdSet()));
            }
            laterLayers.getLast().ids().add(id);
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
        for (int i = laterLayers.size() - 1;
                i >= 0 && laterLayers.get(i).statement() > statement;
                i--) {
            if (laterLayers.get(i).ids().contains(id)) {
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
        while (!laterLayers.isEmpty() && laterLayers.getLast().statement() > statement) {
            all.removeAll(laterLayers.removeLast().ids());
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

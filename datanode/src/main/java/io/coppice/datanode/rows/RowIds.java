package io.coppice.datanode.rows;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/// A set of row ids that remembers which statement added each, so that statements can be undone and
/// need not see their own additions. Statements add in order. Any thread may call it.
public final class RowIds {
    private record Layer(int statement, Roaring64NavigableMap ids) {}

    private final Roaring64NavigableMap all = new Roaring64NavigableMap(false, false);
    private final List<Layer> layers = new ArrayList<>(2);
    private volatile long least = Long.MAX_VALUE;
    private volatile long greatest = Long.MIN_VALUE;

    /// Returns false if the id was there already.
    public synchronized boolean add(int statement, long id) {
        if (all.contains(id)) {
            return false;
        }
        if (layers.isEmpty() || layers.getLast().statement() != statement) {
            layers.add(new Layer(statement, new Roaring64NavigableMap(false, false)));
        }
        all.addLong(id);
        layers.getLast().ids().addLong(id);
        least = Math.min(least, id);
        greatest = Math.max(greatest, id);
        return true;
    }

    public synchronized boolean isEmpty() {
        return layers.isEmpty();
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
        if (!contains(id)) {
            return false;
        }
        for (int i = layers.size() - 1; i >= 0 && layers.get(i).statement() > statement; i--) {
            if (layers.get(i).ids().contains(id)) {
                return false;
            }
        }
        return true;
    }

    /// False only if [#containsAt] is false for every id from `low` to `high`.
    public synchronized boolean mayContainAt(int statement, long low, long high) {
        return !layers.isEmpty()
                && layers.getFirst().statement() <= statement
                && low <= greatest
                && high >= least;
    }

    public synchronized void undoAfter(int statement) {
        while (!layers.isEmpty() && layers.getLast().statement() > statement) {
            all.andNot(layers.removeLast().ids());
        }
    }

    /// The ids in the portable form of a 64-bit Roaring bitmap; no bytes for no ids.
    public synchronized byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (!isEmpty()) {
            try {
                all.runOptimize();
                all.serializePortable(new DataOutputStream(bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return bytes.toByteArray();
    }

    /// Visits, in rising order, the ids that [#toBytes] wrote.
    public static void forEach(byte[] bytes, LongConsumer action) {
        if (bytes.length > 0) {
            Roaring64NavigableMap ids = new Roaring64NavigableMap(false, false);
            try {
                ids.deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            ids.forEach(action::accept);
        }
    }
}

package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/// Recent versions, in the order of their arrival, with their values in [BufferChunk]s. Any thread may read it
/// while it changes.
public final class RowBuffer {
    private record Keyed(byte[] key, int arrival, @Nullable BufferedRow row) {
        static final Comparator<Keyed> ORDER =
                (left, right) -> {
                    int order = Arrays.compareUnsigned(left.key, right.key);
                    return order != 0 ? order : Integer.compare(left.arrival, right.arrival);
                };

        static Keyed before(byte[] key) {
            return new Keyed(key, -1, null);
        }
    }

    private record Keys(IndexKeyEncoder maker, NavigableSet<Keyed> entries) {
        /// @param values the same row, from wherever it is cheapest to read
        void add(BufferedRow row, BufferedRow values, int arrival) {
            byte[] key = maker.keyIfAnyOf(values);
            if (key != null) {
                entries.add(new Keyed(key, arrival, row));
            }
        }

        void remove(BufferedRow row, int arrival) {
            byte[] key = maker.keyIfAnyOf(row);
            if (key != null) {
                entries.remove(new Keyed(key, arrival, row));
            }
        }
    }

    private final Map<Long, BufferedRow> newest = new ConcurrentHashMap<>();
    private final Map<Long, Keys> indexes = new ConcurrentHashMap<>();
    private final List<BufferChunk> chunks = new ArrayList<>(1);
    private BufferedRow[] rows = new BufferedRow[4];

    /// For each row, the latest birth up to it. An outer statement writes on after inner ones.
    private long[] latestBirths = new long[4];

    private int size;
    private long bytes;

    /// A buffer with copies of the versions, so that it keeps no other row's values in memory.
    public static RowBuffer of(List<BufferedRow> rows) {
        RowBuffer buffer = new RowBuffer();
        rows.forEach(buffer::append);
        return buffer;
    }

    /// Adds a copy of a version.
    public synchronized void append(BufferedRow original) {
        if (chunks.isEmpty() || !chunks.getLast().takes(original.vectors())) {
            chunks.add(new BufferChunk(original.vectors()));
        }
        long rowBytes = original.estimatedBytes();
        BufferedRow row = chunks.getLast().append(original, rowBytes);
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, size * 2);
            latestBirths = Arrays.copyOf(latestBirths, size * 2);
        }
        for (Keys keys : indexes.values()) {
            keys.add(row, original, size);
        }
        latestBirths[size] = size == 0 ? row.born() : Math.max(row.born(), latestBirths[size - 1]);
        rows[size++] = row;
        bytes += rowBytes;
        row.older = newest.get(row.id());
        newest.put(row.id(), row);
    }

    /// Removes a transaction's latest rows. Their places are left filled, and then used again: whoever
    /// still has them in a list of [#rows] reads at an earlier stamp, and sees neither old nor new.
    /// One that lies before a row which stays cannot give up its place, and is dead to every stamp.
    synchronized void removeBornAfter(long stamp) {
        for (int arrival = size - 1; arrival >= 0 && latestBirths[arrival] > stamp; arrival--) {
            BufferedRow row = rows[arrival];
            if (row.born() > stamp) {
                if (row.died() != Deletes.LONG_AGO) {
                    unlink(row, arrival);
                }
                if (arrival == size - 1) {
                    size--;
                }
            }
        }
    }

    private void unlink(BufferedRow row, int arrival) {
        for (Keys keys : indexes.values()) {
            keys.remove(row, arrival);
        }
        newest.computeIfPresent(row.id(), (_, found) -> found.equals(row) ? row.older : found);
        row.setDied(Deletes.LONG_AGO);
        if (row.vectors() instanceof BufferChunk chunk && chunk.noteUndone()) {
            chunks.remove(chunks.lastIndexOf(chunk));
            bytes -= chunk.estimatedBytes();
        }
    }

    /// A tail of [#rows] that has all those born at a stamp or later.
    synchronized List<BufferedRow> rowsSince(long stamp) {
        int first = size;
        while (first > 0 && latestBirths[first - 1] >= stamp) {
            first--;
        }
        return Arrays.asList(rows).subList(first, size);
    }

    /// The rows so far. Later ones do not show in the list.
    public synchronized List<BufferedRow> rows() {
        return Arrays.asList(rows).subList(0, size);
    }

    /// The same rows chunk by chunk, perhaps with some that have been undone.
    public synchronized List<BufferChunk.Prefix> chunks() {
        return Lists.map(chunks, BufferChunk::prefix);
    }

    public synchronized int size() {
        return size;
    }

    public synchronized long estimatedBytes() {
        return bytes;
    }

    @Nullable BufferedRow newest(long id) {
        return newest.get(id);
    }

    public void forgetIndexes() {
        indexes.clear();
    }

    public KeyCursor cursor(IndexLayout index, KeyRange range, boolean backward) {
        NavigableSet<Keyed> inRange =
                keys(index)
                        .entries()
                        .subSet(Keyed.before(range.low()), true, Keyed.before(range.high()), false);
        Iterator<Keyed> entries = backward ? inRange.descendingIterator() : inRange.iterator();
        return new KeyCursor() {
            private Keyed current = Keyed.before(range.low());

            @Override
            public boolean next() {
                boolean more = entries.hasNext();
                current = more ? entries.next() : current;
                return more;
            }

            @Override
            public byte[] key() {
                return current.key();
            }

            @Override
            public Version version() {
                return requireNonNull(current.row());
            }
        };
    }

    /// An index is built when it is first used, and kept up from then on.
    private Keys keys(IndexLayout index) {
        Keys known = indexes.get(index.oid());
        return known != null ? known : build(index);
    }

    private synchronized Keys build(IndexLayout index) {
        return indexes.computeIfAbsent(
                index.oid(),
                _ -> {
                    Keys keys =
                            new Keys(
                                    new IndexKeyEncoder(index),
                                    new ConcurrentSkipListSet<>(Keyed.ORDER));
                    for (int arrival = 0; arrival < size; arrival++) {
                        // An undone row would keep its entry when its place goes to another.
                        if (rows[arrival].died() != Deletes.LONG_AGO) {
                            keys.add(rows[arrival], rows[arrival], arrival);
                        }
                    }
                    return keys;
                });
    }
}

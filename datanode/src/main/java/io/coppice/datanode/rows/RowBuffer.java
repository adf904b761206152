package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Recent versions, in the order of their arrival, with their values in [BufferChunk]s. Any thread may read it
/// while it changes.
public final class RowBuffer {
    private final Map<Long, BufferedRow> newest = new ConcurrentHashMap<>();
    private final Map<Long, BufferIndex> indexes = new ConcurrentHashMap<>();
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
        for (BufferIndex keys : indexes.values()) {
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
        indexes.values().forEach(BufferIndex::forgetDeaths);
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
        for (BufferIndex keys : indexes.values()) {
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

    /// The versions whose keys are in a range, but perhaps not those that had died by a stamp.
    public KeyCursor cursor(IndexLayout index, KeyRange range, boolean backward, long stamp) {
        return keys(index).cursor(range, backward, stamp);
    }

    /// Some version whose key is in a range and which passes a test, if there is one. Of one key's, the newest are
    /// tried first.
    @Nullable Version find(IndexLayout index, KeyRange range, Predicate<Version> test) {
        return indexes.isEmpty() && size() == 0 ? null : keys(index).findLast(range, test);
    }

    /// An index is built when it is first used, and kept up from then on.
    private BufferIndex keys(IndexLayout index) {
        BufferIndex known = indexes.get(index.oid());
        return known != null ? known : build(index);
    }

    private synchronized BufferIndex build(IndexLayout index) {
        return indexes.computeIfAbsent(
                index.oid(),
                _ -> {
                    BufferIndex keys = new BufferIndex(index);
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

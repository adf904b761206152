package io.coppice.datanode.shard;

import io.coppice.datanode.rows.IdSet;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/// The ids of the rows that each statement of a transaction has updated or deleted in one shard.
final class ChangedRowIds {
    private final NavigableMap<Integer, IdSet> byStatement = new TreeMap<>();

    synchronized void add(int statement, long row) {
        byStatement.computeIfAbsent(statement, _ -> new IdSet()).add(row);
    }

    synchronized boolean addIfAbsent(int statement, long row) {
        boolean absent = !contains(statement, row);
        add(statement, row);
        return absent;
    }

    synchronized boolean contains(int statement, long row) {
        IdSet ids = byStatement.get(statement);
        return ids != null && ids.contains(row);
    }

    /// Whether a statement inside this one has changed the row.
    synchronized boolean containsAfter(int statement, long row) {
        return byStatement.higherKey(statement) != null
                && byStatement.tailMap(statement, false).values().stream()
                        .anyMatch(ids -> ids.contains(row));
    }

    /// In rising order.
    synchronized LongStream of(int statement) {
        IdSet ids = byStatement.get(statement);
        return ids == null ? LongStream.empty() : ids.stream();
    }

    /// Forgets the later statements, and returns the rows that they changed.
    synchronized LongStream removeAfter(int statement) {
        Collection<IdSet> later = byStatement.tailMap(statement, false).values();
        List<IdSet> removed = List.copyOf(later);
        later.clear();
        return removed.stream().flatMapToLong(IdSet::stream);
    }
}

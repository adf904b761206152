package io.coppice.datanode.shard;

import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// A transaction's changes to tables, in order, so that any tail of them can be undone. Any thread may
/// call it.
final class Redefinitions {
    /// @param definition null if the table is dropped
    record Change(int statement, long table, @Nullable TableVersion definition) {
        Collection<Shard> shards() {
            return definition == null ? List.of() : definition.shards().values();
        }
    }

    /// @param replaced the table's change before this one
    /// @param newShards the ids of those that no earlier change names
    private record Logged(Change change, @Nullable Change replaced, List<Long> newShards) {}

    private final List<Logged> log = new ArrayList<>(0);
    private final Map<Long, Change> last = new ConcurrentHashMap<>(0);
    private final Map<Long, Shard> shards = new HashMap<>(0);

    synchronized void add(Change change) {
        List<Long> newShards = new ArrayList<>();
        for (Shard shard : change.shards()) {
            if (shards.putIfAbsent(shard.id(), shard) == null) {
                newShards.add(shard.id());
            }
        }
        log.add(new Logged(change, last.put(change.table(), change), newShards));
    }

    @Nullable Change lastOf(long table) {
        return last.get(table);
    }

    /// The last change of each table.
    Collection<Change> last() {
        return last.values();
    }

    synchronized List<Change> all() {
        return Lists.map(log, Logged::change);
    }

    synchronized @Nullable Shard findShard(long id) {
        return shards.get(id);
    }

    /// Returns the changes that it has taken back.
    synchronized List<Change> undoAfter(int statement) {
        List<Change> undone = new ArrayList<>();
        while (!log.isEmpty() && log.getLast().change().statement() > statement) {
            Logged logged = log.removeLast();
            last.compute(logged.change().table(), (_, _) -> logged.replaced());
            logged.newShards().forEach(shards::remove);
            undone.add(logged.change());
        }
        return undone;
    }
}

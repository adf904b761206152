package io.coppice.datanode.shard;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.ReplicaKey;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.engine.plan.TableRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// The committed tables, as one group has them. Every group knows every table, so that it can follow
/// foreign keys and partitions without asking. The applying thread changes it; any may read it.
public final class GroupTables {
    /// @param moved its shards that went to another group, which stay readable as long as it does
    private record Retired(TableVersion definition, long at, List<Shard> moved) {}

    private final int group;
    private final Map<Long, TableVersion> current = new ConcurrentHashMap<>();
    private final Map<Long, Shard> shards = new ConcurrentHashMap<>();

    /// For statements that were planned just before, say, an index was added.
    private final Queue<Retired> retired = new ConcurrentLinkedQueue<>();

    GroupTables(int group) {
        this.group = group;
    }

    public @Nullable TableVersion find(long table) {
        return current.get(table);
    }

    public Collection<TableVersion> all() {
        return current.values();
    }

    public @Nullable Shard findShard(long id) {
        return shards.get(id);
    }

    public Collection<Shard> shards() {
        return shards.values();
    }

    @Nullable TableVersion findRetired(TableRef table) {
        return retired.stream()
                .map(Retired::definition)
                .filter(
                        old ->
                                old.table().oid() == table.id()
                                        && old.table().version() == table.version())
                .findFirst()
                .orElse(null);
    }

    boolean hasRetired(long table) {
        return retired.stream().anyMatch(old -> old.definition().table().oid() == table);
    }

    void forgetRetiredUpTo(long horizon) {
        for (Retired old : List.copyOf(retired)) {
            if (old.at() <= horizon && retired.remove(old)) {
                old.moved().forEach(Shard::close);
            }
        }
    }

    /// @param newShards makes a shard that no table has yet
    TableVersion define(Table table, BiFunction<Long, TableLayout, Shard> newShards) {
        TableLayout layout = new TableLayout(table);
        Map<Long, Shard> own = new LinkedHashMap<>();
        for (long id : table.shardsIn(group)) {
            Shard known = shards.get(id);
            own.put(id, known != null ? known : newShards.apply(id, layout));
        }
        return new TableVersion(layout, own);
    }

    /// Puts a table in place, making the shards that it names for the first time.
    public TableVersion install(Table table, LongUnaryOperator oldestSnapshotOfShard) {
        TableVersion definition =
                define(
                        table,
                        (id, layout) ->
                                new Shard(
                                        new ReplicaKey(group, id),
                                        layout,
                                        oldestSnapshotOfShard.applyAsLong(id)));
        definition.shards().values().forEach(shard -> shard.setLayout(definition.layout()));
        shards.putAll(definition.shards());
        return definition;
    }

    public void publish(TableVersion definition) {
        current.put(definition.table().oid(), definition);
    }

    /// Retires a table's definition, and drops the shards that `next` does not keep.
    void replace(long table, @Nullable TableVersion next, long timestamp) {
        TableVersion old = current.get(table);
        if (old != null) {
            List<Shard> moved = new ArrayList<>();
            for (Shard shard : old.shards().values()) {
                if (next == null || !next.table().shardIds().contains(shard.id())) {
                    drop(shard);
                } else if (!next.shards().containsKey(shard.id())) {
                    shards.remove(shard.id());
                    shard.noteMoved();
                    moved.add(shard);
                }
            }
            retired.add(new Retired(old, timestamp, moved));
        }
        current.compute(table, (_, _) -> next);
    }

    private void drop(Shard shard) {
        shards.remove(shard.id());
        shard.close();
    }

    void clear() {
        current.clear();
        forgetRetiredUpTo(Long.MAX_VALUE);
        shards.values().forEach(this::drop);
    }
}

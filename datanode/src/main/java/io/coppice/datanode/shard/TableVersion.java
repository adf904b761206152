package io.coppice.datanode.shard;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.TableLayout;
import java.util.List;
import java.util.Map;

/// One version of a table, with those of its shards that this group holds.
public record TableVersion(TableLayout layout, Map<Long, Shard> shards) {
    public Table table() {
        return layout.table();
    }

    public Shard shardAt(int shardIndex) {
        List<Long> ids = table().shardIds();
        return requireNonNull(
                shards.get(ids.get(ids.size() == 1 ? 0 : shardIndex)), "a shard of this group");
    }

    public int indexOf(Shard shard) {
        return table().shardIds().indexOf(shard.id());
    }
}

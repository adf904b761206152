package io.coppice.engine.plan;

import java.util.List;

/// A table as a plan names it: the version that was planned, and its shards in hash order.
public record TableRef(long id, long version, String name, List<Long> shardIds) {
    /// The shard that a task reads. A table of one shard has it, or a copy, wherever it is read.
    public long shardId(int shardIndex) {
        return shardIds.get(shardIds.size() == 1 ? 0 : shardIndex);
    }
}

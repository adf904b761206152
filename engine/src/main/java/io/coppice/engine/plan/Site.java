package io.coppice.engine.plan;

import java.util.List;

/// Where a fragment's tasks run.
public sealed interface Site {
    record Coordinator() implements Site {}

    /// One task for each shard index that is left after pruning. A single group gives the one task of
    /// an undistributed table, or of a copy of reference tables.
    ///
    /// @param groups the replica group of each shard index
    /// @param keyCondition holds for the distribution key, as column 0, of every row that matters.
    ///     It may use parameters. If it rules out all shards, the first still runs
    record Shards(List<Integer> groups, ShardHash hash, Expr keyCondition) implements Site {
        public static Shards single(int group) {
            return new Shards(List.of(group), ShardHash.DEFAULT, Expr.Constant.TRUE);
        }
    }
}

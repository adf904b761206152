package io.coppice.catalog.model;

import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.stored.Stored;
import java.util.List;

/// Which replica groups hold a table's rows.
public sealed interface Distribution {
    /// The group of each shard index; for a reference table, the group of each copy.
    List<Integer> groups();

    /// One shard. All such tables share a group, which also holds the designated reference copies.
    @Stored(tag = "Undistributed", fields = "group")
    record Undistributed(int group) implements Distribution {
        @Override
        public List<Integer> groups() {
            return List.of(group);
        }
    }

    /// One shard, with a copy in every group. Writers lock and evaluate on the first.
    @Stored(tag = "Reference", fields = "groups")
    record Reference(List<Integer> groups) implements Distribution {}

    /// Shards by the hash of a column. Tables with one `colocation` keep equal keys at the same shard
    /// index, in the same group.
    ///
    /// @param joinable whether new tables may join this colocation by default
    @Stored(tag = "Hashed", fields = "colocation joinable columnId hash groups")
    record Hashed(
            long colocation, boolean joinable, int columnId, ShardHash hash, List<Integer> groups)
            implements Distribution {}

    /// The same, in other groups.
    default Distribution in(List<Integer> others) {
        return switch (this) {
            case Undistributed _ -> new Undistributed(others.getFirst());
            case Reference _ -> new Reference(others);
            case Hashed old ->
                    new Hashed(
                            old.colocation(), old.joinable(), old.columnId(), old.hash(), others);
        };
    }

    default int shardCount() {
        return this instanceof Hashed ? groups().size() : 1;
    }
}

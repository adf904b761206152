package io.coppice.datanode.maintenance;

import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.Shard;

/// The work that one replica has yet to do in the background.
///
/// @param segmentsToMerge those in each shard's next merge
/// @param laggingEntries how far the slowest copy of the group's log is behind this one
public record Backlog(
        long bufferedRows,
        long bufferedBytes,
        long segments,
        long segmentsToMerge,
        long laggingEntries) {
    public static Backlog of(GroupState state, long laggingEntries) {
        Backlog sum = new Backlog(0, 0, 0, 0, laggingEntries);
        for (Shard shard : state.tables().shards()) {
            try (RowSet rows = shard.rows().tryAcquire()) {
                if (rows != null) {
                    sum = sum.plus(rows, new MergePolicy(shard.layout(), state.horizon()));
                }
            }
        }
        return sum;
    }

    private Backlog plus(RowSet rows, MergePolicy policy) {
        return new Backlog(
                bufferedRows + rows.buffer().size(),
                bufferedBytes + rows.buffer().estimatedBytes(),
                segments + rows.runs().size(),
                segmentsToMerge + policy.due(rows.runs()).size(),
                laggingEntries);
    }
}

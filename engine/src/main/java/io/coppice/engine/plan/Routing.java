package io.coppice.engine.plan;

import java.util.List;

/// Which tasks of the fragments that receive from a fragment get each of its rows. Rows meant for a
/// pruned task are dropped.
public sealed interface Routing {
    /// To the one task of the receiver, or to the client.
    record Gather() implements Routing {}

    /// To every task; a node gets one copy.
    record Broadcast() implements Routing {}

    /// To the shard index that the columns hash to. One column lands where a table with this hash and
    /// shard count keeps that key; a null lands on the first shard.
    record Repartition(List<Integer> columns, ShardHash hash, int shardCount) implements Routing {}

    /// To the task of the sender's own shard index, as for a CTE that is read twice.
    record SameShard() implements Routing {}
}

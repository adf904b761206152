package io.coppice.datanode.rows;

/// Names one replica of a shard. While a shard moves, a node may hold it in two groups.
public record ReplicaKey(int group, long shard) {}

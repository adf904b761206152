package io.coppice.datanode.write;

/// Where a row is stored.
///
/// @param table one without partitions
public record RowLocation(long table, int shardIndex, long id) {}

package io.coppice.catalog.model;

import io.coppice.engine.stored.Stored;

/// Says that a table's unique index is enforced by a [KeyTable], since equal keys could lie in different
/// shards or partitions. Each shard keeps the index for its own rows all the same.
///
/// @param shard the table's first shard when the entries were made. With other shards it needs new ones
@Stored(fields = "index keyTable shard")
public record GlobalKey(long index, long keyTable, long shard) {}

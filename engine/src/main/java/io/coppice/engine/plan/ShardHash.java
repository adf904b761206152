package io.coppice.engine.plan;

/// The ways to map a distribution key to a shard. Each is a stored format.
public enum ShardHash {
    /// Equal numbers hash alike whatever their type.
    DEFAULT,
    /// As Kafka's default partitioner places the key's bytes.
    MURMUR,
    MODULO,
    HASHCODE,
    BYTEARRAY
}

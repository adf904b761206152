package io.coppice.datanode.index;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.types.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Where one replica of a shard has its entries for one index.
///
///     entry = group:i32 shard:i64 index:i64 key padding rowId:i64
///
/// Bloom filters see a fixed length of each entry, so a shorter key is padded with zeros to keep
/// the row id out of it.
public record Keyspace(int group, long shard, long index) {
    static final int PREFIX_BYTES = Integer.BYTES + 2 * Long.BYTES;

    /// Enough for a UUID or two integers.
    static final int FILTERED_BYTES = PREFIX_BYTES + 19;

    /// The one that an entry or a marker is in.
    static Keyspace of(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        return new Keyspace(bytes.getInt(), bytes.getLong(), bytes.getLong());
    }

    public static long rowIdOf(byte[] entry) {
        return ByteBuffer.wrap(entry).getLong(entry.length - Long.BYTES);
    }

    /// As no key starts with another, the padding needs no look.
    public static boolean hasKey(byte[] entry, Bytes key) {
        int end = PREFIX_BYTES + key.length();
        return end <= entry.length - Long.BYTES
                && Arrays.equals(
                        entry,
                        PREFIX_BYTES,
                        end,
                        key.array(),
                        key.start(),
                        key.start() + key.length());
    }

    /// The entry that the same row has for another key.
    public static byte[] withKey(byte[] entry, Bytes key) {
        return of(entry).entry(key, rowIdOf(entry));
    }

    byte[] entry(Bytes key, long rowId) {
        return putKey(ByteBuffer.allocate(entryBytes(key)), key).putLong(rowId).array();
    }

    public EntryRange entries(KeyRange keys) {
        int lowBytes = keys.single() ? FILTERED_BYTES : 0;
        return new EntryRange(
                prefixed(keys.low(), lowBytes), prefixed(keys.high(), 0), keys.single());
    }

    /// All its entries, and all its markers.
    EntryRange whole() {
        byte[] prefix = prefixed(new byte[0], 0);
        return new EntryRange(prefix, KeyRange.after(prefix), false);
    }

    byte[] marker(long segment) {
        return putPrefix(ByteBuffer.allocate(PREFIX_BYTES + Long.BYTES)).putLong(segment).array();
    }

    static int entryBytes(Bytes key) {
        return Math.max(FILTERED_BYTES, PREFIX_BYTES + key.length()) + Long.BYTES;
    }

    /// Writes what all the entries of a key start with.
    ByteBuffer putKey(ByteBuffer out, Bytes key) {
        putPrefix(out).put(key.array(), key.start(), key.length());
        while (out.position() < FILTERED_BYTES) {
            out.put((byte) 0);
        }
        return out;
    }

    private byte[] prefixed(byte[] bytes, int leastLength) {
        int length = Math.max(leastLength, PREFIX_BYTES + bytes.length);
        return putPrefix(ByteBuffer.allocate(length)).put(bytes).array();
    }

    private ByteBuffer putPrefix(ByteBuffer out) {
        return out.putInt(group).putLong(shard).putLong(index);
    }
}

package io.coppice.engine.hash;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.ByteWords;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Maps distribution keys to shard indexes. Every mapping here is a stored format.
public record ShardRouter(ShardHash hash, int shardCount) {
    /// The shard index of a boxed key. A null key lies on the first shard.
    public int shardOf(SqlType type, @Nullable Object key) {
        if (key == null) {
            return 0;
        }
        return switch (hash) {
            case DEFAULT -> rangeOf(type.hash(key));
            case MURMUR -> (murmur2(keyBytes(type, key)) & Integer.MAX_VALUE) % shardCount;
            case MODULO -> Math.floorMod((Long) key, shardCount);
            case HASHCODE -> Math.floorMod(javaHashCode(type, key), shardCount);
            case BYTEARRAY -> Math.floorMod(Arrays.hashCode(keyBytes(type, key)), shardCount);
        };
    }

    /// The shard index of each row. Several columns are combined under the default hash.
    public int[] shardsOf(Batch keys) {
        int count = keys.size();
        int[] shards = new int[count];
        if (hash != ShardHash.DEFAULT && keys.columns().length == 1) {
            Vector key = keys.column(0);
            Arrays.setAll(shards, row -> shardOf(key.type(), key.get(row)));
            return shards;
        }
        long[] hashes = hashRows(keys);
        for (int row = 0; row < count; row++) {
            shards[row] = rangeOf(hashes[row]);
        }
        return shards;
    }

    /// The default hash of each row's values.
    public static long[] hashRows(Batch keys) {
        int count = keys.size();
        long[] combined = new long[count];
        for (int column = 0; column < keys.columns().length; column++) {
            long[] hashes = column == 0 ? combined : new long[count];
            ValueHash.of(keys.column(column), count, hashes);
            for (int row = 0; column > 0 && row < count; row++) {
                combined[row] = Hashes.ofLong(combined[row]) ^ hashes[row];
            }
        }
        return combined;
    }

    /// Each shard owns one range of the unsigned hashes.
    private int rangeOf(long valueHash) {
        return (int) (((valueHash >>> Integer.SIZE) * shardCount) >>> Integer.SIZE);
    }

    private static byte[] keyBytes(SqlType type, Object key) {
        return type.kind() == TypeKind.BPCHAR
                ? ((Bytes) key).withoutTrailingSpaces().toArray()
                : type.encode(key);
    }

    private static int javaHashCode(SqlType type, Object key) {
        if (key instanceof Long integer) {
            return type.kind().widthBytes() == Long.BYTES
                    ? Long.hashCode(integer)
                    : integer.intValue();
        }
        byte[] bytes = keyBytes(type, key);
        if (type.kind() == TypeKind.UUID) {
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong()).hashCode();
        }
        return type.kind() == TypeKind.BYTEA
                ? Arrays.hashCode(bytes)
                : new String(bytes, UTF_8).hashCode();
    }

    /// MurmurHash2 with the seed of Kafka's default partitioner.
    private static int murmur2(byte[] key) {
        int multiplier = 0x5BD1E995;
        int state = 0x9747B28C ^ key.length;
        ByteBuffer words = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
        while (words.remaining() >= Integer.BYTES) {
            int word = words.getInt() * multiplier;
            state = (state * multiplier) ^ ((word ^ (word >>> 24)) * multiplier);
        }
        if (words.hasRemaining()) {
            state =
                    (state ^ (int) ByteWords.head(key, words.position(), words.remaining()))
                            * multiplier;
        }
        state = (state ^ (state >>> 13)) * multiplier;
        return state ^ (state >>> 15);
    }
}

package io.coppice.datanode.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.ReplicaKey;
import io.coppice.engine.collect.Lists;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadSetTest {
    private static final long LIMIT = 20_000;

    @Test
    void itStaysWithinItsLimitAndCoversEveryKey() {
        Shard busy = shard(1);
        Shard quiet = shard(2);
        ReadSet reads = new ReadSet(LIMIT);
        List<ShardRead> few = List.of(point(1), point(9));
        few.forEach(read -> reads.add(quiet, read));
        int[] keys = new Random(1).ints(20_000).toArray();
        for (int key : keys) {
            reads.add(busy, point(key));
            assertThat(reads.estimatedBytes()).isLessThanOrEqualTo(LIMIT);
        }

        Map<Shard, List<ShardRead>> kept = new HashMap<>();
        reads.copyTo(kept);
        List<KeyRange> ranges =
                kept.get(busy).stream().flatMap(read -> read.ranges().stream()).toList();
        assertThat(IntStream.of(keys))
                .allMatch(key -> Lists.any(ranges, range -> range.contains(bytes(key))));
        assertThat(kept.get(quiet)).isEqualTo(few);
    }

    /// It serves only as a name here.
    private static Shard shard(long id) {
        return new Shard(new ReplicaKey(1, id), null, 0);
    }

    private static ShardRead point(int key) {
        return new ShardRead(null, List.of(KeyRange.only(bytes(key))), List.of(), RowCondition.ANY);
    }

    private static byte[] bytes(int key) {
        return ByteBuffer.allocate(5).put((byte) 1).putInt(key).array();
    }
}

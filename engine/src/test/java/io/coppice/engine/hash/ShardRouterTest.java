package io.coppice.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Hashes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ShardRouterTest {
    @Test
    void equalValuesHashAlikeWhateverTheirType() {
        long seven = SqlType.INT4.hash(7L);
        assertThat(SqlType.NUMERIC.hash(Numeric.of(7000, 3))).isEqualTo(seven);
        assertThat(SqlType.FLOAT8.hash(7.0)).isEqualTo(seven);
        assertThat(SqlType.FLOAT8.hash(-0.0)).isEqualTo(SqlType.INT8.hash(0L));
        assertThat(SqlType.NUMERIC.hash(Numeric.of(750, 2))).isEqualTo(SqlType.FLOAT8.hash(7.5));
        assertThat(SqlType.BPCHAR.hash(Bytes.of("m  ")))
                .isEqualTo(SqlType.TEXT.hash(Bytes.of("m")));
    }

    @Test
    void theDefaultHashOfAnIntegerIsSplitMix64() {
        for (long key : new long[] {0, 7, -1, Long.MAX_VALUE}) {
            assertThat(Hashes.ofLong(key)).isEqualTo(new SplittableRandom(key).nextLong());
        }
    }

    @Test
    void murmurPlacesKeysAsKafkaDoes() {
        ShardRouter router = new ShardRouter(ShardHash.MURMUR, Integer.MAX_VALUE);
        assertThat(router.shardOf(SqlType.TEXT, Bytes.of("21")))
                .isEqualTo(-973932308 & Integer.MAX_VALUE);
        assertThat(router.shardOf(SqlType.TEXT, Bytes.of("foobar")))
                .isEqualTo(-790332482 & Integer.MAX_VALUE);
        assertThat(router.shardOf(SqlType.TEXT, Bytes.of("abc"))).isEqualTo(479470107);
    }

    @Test
    void aBatchIsRoutedAsItsKeysAreOneByOne() {
        List<Object[]> keys =
                LongStream.range(-50, 50)
                        .mapToObj(key -> new Object[] {key == 3 ? null : key})
                        .toList();
        for (ShardHash hash : ShardHash.values()) {
            ShardRouter router = new ShardRouter(hash, 5);
            assertThat(router.shardsOf(Batch.ofRows(List.of(SqlType.INT4), keys)))
                    .containsExactly(
                            keys.stream()
                                    .mapToInt(key -> router.shardOf(SqlType.INT4, key[0]))
                                    .toArray());
        }
    }

    @Property(tries = 300, seed = "1")
    void aColumnOfDecimalsHashesAsItsValuesDoSingly(@ForAll long seed) {
        Random random = new Random(seed);
        int scale = random.nextInt(20);
        long[] unscaled =
                random.longs(50)
                        .map(
                                value ->
                                        (value >> random.nextInt(64))
                                                / 1000
                                                * (random.nextBoolean() ? 1000 : 1))
                        .toArray();
        LongVector column = new LongVector(SqlType.NUMERIC, unscaled, null, scale);

        assertThat(ShardRouter.hashRows(new Batch(50, column)))
                .containsExactly(
                        IntStream.range(0, 50)
                                .mapToLong(row -> SqlType.NUMERIC.hash(column.value(row)))
                                .toArray());
    }
}

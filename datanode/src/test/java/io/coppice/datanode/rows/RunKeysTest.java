package io.coppice.datanode.rows;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.datanode.key.SortedKeys;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BytesBuilder;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.Rows;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RunKeysTest {
    private static final byte[] ALPHABET = {0, 1, (byte) 0x80, (byte) 0xFF};

    private final Random random = new Random(1);

    @Test
    void aSearchBySamplesFindsWhatAPlainOneDoes() {
        for (int round = 0; round < 400; round++) {
            int count = random.nextInt(200);
            int common = random.nextInt(12);
            BytesBuilder keys = new BytesBuilder(SqlType.BYTEA);
            for (int i = 0; i < count; i++) {
                keys.appendBytes(Bytes.of(key(common)));
            }
            SortedKeys sorted =
                    new SortedKeys(
                            (BytesVector) keys.build(),
                            Rows.range(0, count),
                            LongStream.range(0, count).toArray());
            RunKeys sampled = new RunKeys(sorted);
            for (int probe = 0; probe < 100; probe++) {
                byte[] key =
                        count > 0 && random.nextBoolean()
                                ? sorted.key(random.nextInt(count))
                                : key(random.nextInt(common + 1));
                assertThat(sampled.rankOf(key)).isEqualTo(sorted.rankOf(key));
            }
        }
    }

    /// Long runs of one byte make samples tie, also at their least and greatest values.
    private byte[] key(int common) {
        byte[] key = new byte[common + random.nextInt(14)];
        Arrays.fill(key, common, key.length, ALPHABET[random.nextInt(ALPHABET.length)]);
        for (int at = common; at < key.length; at++) {
            key[at] = random.nextInt(6) == 0 ? ALPHABET[random.nextInt(ALPHABET.length)] : key[at];
        }
        return key;
    }
}

package io.coppice.datanode.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PackedRangeTest {
    @Property(seed = "1", tries = 500)
    void choosesTheDistancesInRange(
            @ForAll @IntRange(max = 2) int widthLog2,
            @ForAll @IntRange(min = 1, max = 200) int count,
            @ForAll long seed) {
        Random random = new Random(seed);
        int bits = Byte.SIZE << widthLog2;
        long[] edges = {0, 1, (1L << (bits - 1)) - 1, 1L << (bits - 1), (1L << bits) - 1};
        long[] values =
                LongStream.generate(
                                () ->
                                        random.nextBoolean()
                                                ? edges[random.nextInt(edges.length)]
                                                : random.nextLong(1L << bits))
                        .limit(count + 2L)
                        .toArray();
        long low = Math.min(values[count], values[count + 1]);
        long high = Math.max(values[count], values[count + 1]);
        long[] words = new long[4 * bits];
        for (int row = 0; row < count; row++) {
            words[row * bits / Long.SIZE] |= values[row] << (row * bits);
        }
        int[] rows = new int[count];

        int kept = new PackedRange(bits / Byte.SIZE, low, high).select(words, 7, count, rows);

        assertThat(Arrays.copyOf(rows, kept))
                .isEqualTo(
                        IntStream.range(0, count)
                                .filter(row -> values[row] >= low && values[row] <= high)
                                .map(row -> row + 7)
                                .toArray());
    }
}

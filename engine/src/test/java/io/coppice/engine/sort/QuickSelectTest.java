package io.coppice.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QuickSelectTest {
    @Test
    void eachPlaceHasTheValueThatSortingPutsThere() {
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            int shift = random.nextInt(64);
            long offset = i % 3 == 0 ? Long.MIN_VALUE : 0;
            long[] values =
                    random.longs(3 + random.nextInt(2000))
                            .map(value -> (value >> shift) + offset)
                            .toArray();
            long[] sorted = values.clone();
            Arrays.sort(sorted, 1, sorted.length - 1);
            QuickSelect selection = new QuickSelect(values, 1, values.length - 1);

            random.ints(8, 1, values.length - 1)
                    .forEach(place -> assertThat(selection.at(place)).isEqualTo(sorted[place]));
        }
    }
}

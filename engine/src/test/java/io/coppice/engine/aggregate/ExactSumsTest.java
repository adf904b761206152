package io.coppice.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ExactSumsTest {
    @Property(tries = 500, seed = "1")
    void keepsEveryDigitAndTheLargestScaleThroughOverflowsAndNulls(@ForAll long seed) {
        Random random = new Random(seed);
        ExactSums sums = new ExactSums(0, SqlType.NUMERIC, true);
        Map<Integer, BigDecimal> expected = new HashMap<>();
        int shift = random.nextBoolean() ? 0 : 40;
        int groupCount = 0;

        for (int batch = 0; batch < 6; batch++) {
            int scale = random.nextInt(3) == 0 ? random.nextInt(7) : 2;
            int nullPercent = List.of(0, 0, 30, 100).get(random.nextInt(4));
            boolean mixed = random.nextInt(5) == 0;
            int[] groups = new int[1 + random.nextInt(200)];
            List<Object[]> rows = new ArrayList<>();
            for (int row = 0; row < groups.length; row++) {
                groups[row] =
                        groupCount == 0 || random.nextInt(40) == 0
                                ? groupCount++
                                : random.nextInt(groupCount);
                BigDecimal value =
                        BigDecimal.valueOf(
                                random.nextLong() >> shift, mixed ? random.nextInt(7) : scale);
                boolean isNull = random.nextInt(100) < nullPercent;
                rows.add(new Object[] {isNull ? null : Numeric.of(value)});
                if (!isNull) {
                    expected.merge(groups[row], value, BigDecimal::add);
                }
            }
            sums.add(Batch.ofRows(List.of(SqlType.NUMERIC), rows), groups, groupCount);

            Vector results = sums.results(groupCount);
            for (int group = 0; group < groupCount; group++) {
                assertThat(results.get(group) instanceof Numeric sum ? sum.toBigDecimal() : null)
                        .isEqualTo(expected.get(group));
            }
        }
    }
}

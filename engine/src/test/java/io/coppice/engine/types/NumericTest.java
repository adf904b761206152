package io.coppice.engine.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NumericTest {
    @Property(tries = 5000, seed = "1")
    void arithmeticOnLongsIsThatOfBigDecimals(@ForAll long seed) {
        Random random = new Random(seed);
        BigDecimal a = decimal(random);
        BigDecimal b = decimal(random);
        Numeric left = Numeric.of(a);
        Numeric right = Numeric.of(b);

        assertThat(left.add(right).toBigDecimal()).isEqualTo(a.add(b));
        assertThat(Integer.signum(left.compareTo(right))).isEqualTo(a.compareTo(b));
        for (RoundingMode mode :
                List.of(
                        RoundingMode.HALF_UP,
                        RoundingMode.DOWN,
                        RoundingMode.FLOOR,
                        RoundingMode.CEILING)) {
            assertThat(left.round(b.scale(), mode).toBigDecimal())
                    .isEqualTo(a.setScale(b.scale(), mode));
        }
        if (b.signum() != 0) {
            assertThat(left.divide(right).toBigDecimal())
                    .isEqualTo(a.divide(b, quotientScale(a, b), RoundingMode.HALF_UP));
        }
    }

    private static BigDecimal decimal(Random random) {
        long digits =
                switch (random.nextInt(8)) {
                    case 0 -> Numeric.powerOfTen(random.nextInt(19)) - random.nextInt(2);
                    case 1 -> 5 * Numeric.powerOfTen(random.nextInt(18)) * (random.nextInt(3) - 1);
                    case 2 -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
                    default -> random.nextLong() >> random.nextInt(64);
                };
        return BigDecimal.valueOf(digits, random.nextInt(random.nextBoolean() ? 4 : 25));
    }

    private static int quotientScale(BigDecimal a, BigDecimal b) {
        int weight = weight(a) - weight(b) - (leadingGroup(a) <= leadingGroup(b) ? 1 : 0);
        return Math.max(16 - 4 * weight, Math.max(a.scale(), b.scale()));
    }

    private static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
    }

    private static int leadingGroup(BigDecimal value) {
        return value.abs().movePointLeft(4 * weight(value)).intValue();
    }
}

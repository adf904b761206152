package io.coppice.engine.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongDivisionTest {
    private final Random random = new Random(1);

    @Test
    void quotientsOfLongsBehaveAsThoseOfBigNumbers() {
        Numeric previous = Numeric.ONE;
        for (int i = 0; i < 30_000; i++) {
            BigDecimal dividend = decimal();
            BigDecimal divisor = decimal();
            if (divisor.signum() == 0) {
                continue;
            }
            BigDecimal exact =
                    dividend.divide(divisor, scaleOf(dividend, divisor), RoundingMode.HALF_UP);
            Numeric quotient = Numeric.of(dividend).divide(Numeric.of(divisor));
            int places = random.nextInt(22);

            assertThat(quotient.toBigDecimal()).as("%s / %s", dividend, divisor).isEqualTo(exact);
            assertThat(quotient.round(places, RoundingMode.HALF_UP).toBigDecimal())
                    .isEqualTo(exact.setScale(places, RoundingMode.HALF_UP));
            assertThat(Integer.signum(quotient.compareTo(previous)))
                    .isEqualTo(exact.compareTo(previous.toBigDecimal()));
            assertThat(quotient).isEqualTo(Numeric.of(exact)).hasSameHashCodeAs(Numeric.of(exact));
            assertThat(quotient.negate().toBigDecimal()).isEqualTo(exact.negate());
            assertThat(quotient.signum()).isEqualTo(exact.signum());
            assertThat(quotient.fitsLong()).isEqualTo(Numeric.of(exact).fitsLong());
            assertThat(quotient.weight()).isEqualTo(weightOf(exact));
            assertThat(quotient.add(previous).toBigDecimal())
                    .isEqualTo(exact.add(previous.toBigDecimal()));
            previous = quotient;
        }
    }

    @Test
    void wholeVectorsGetTheSameQuotients() {
        VectorDivision division = new VectorDivision();
        int divided = 0;
        for (int i = 0; i < 200_000; i++) {
            BigDecimal dividend = decimal();
            // Small divisors make exact halves, where rounding is at its edge.
            BigDecimal divisor =
                    i % 3 == 0 ? BigDecimal.valueOf(1L << random.nextInt(30)) : decimal();
            long[] highs = new long[1];
            long[] lows = new long[1];
            int[] scales = new int[1];
            if (division.divide(
                    new long[] {dividend.unscaledValue().longValue()},
                    dividend.scale(),
                    new long[] {divisor.unscaledValue().longValue()},
                    divisor.scale(),
                    null,
                    1,
                    highs,
                    lows,
                    scales)) {
                divided++;
                assertThat(Numeric.ofWide(highs[0], lows[0], scales[0]).toBigDecimal())
                        .as("%s / %s", dividend, divisor)
                        .isEqualTo(
                                dividend.divide(
                                        divisor, scaleOf(dividend, divisor), RoundingMode.HALF_UP));
            }
        }
        assertThat(divided).isGreaterThan(50_000);
    }

    private BigDecimal decimal() {
        long digits =
                switch (random.nextInt(12)) {
                    case 0 -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
                    case 1 -> Numeric.powerOfTen(random.nextInt(19)) - random.nextInt(2);
                    case 2 -> -1L << random.nextInt(63);
                    default -> random.nextLong() >> random.nextInt(64);
                };
        return BigDecimal.valueOf(digits, random.nextInt(random.nextBoolean() ? 4 : 30));
    }

    private static int scaleOf(BigDecimal dividend, BigDecimal divisor) {
        int weight =
                weightOf(dividend)
                        - weightOf(divisor)
                        - (leadOf(dividend) <= leadOf(divisor) ? 1 : 0);
        return Math.max(16 - 4 * weight, Math.max(dividend.scale(), divisor.scale()));
    }

    private static int weightOf(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(value.precision() - value.scale() - 1, 4);
    }

    private static int leadOf(BigDecimal value) {
        return value.abs().movePointLeft(4 * weightOf(value)).intValue();
    }
}

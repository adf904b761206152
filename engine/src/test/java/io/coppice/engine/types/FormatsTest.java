package io.coppice.engine.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.coppice.engine.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Every value survives its text form and its binary form. The `functions` suites hold the forms
/// themselves against PostgreSQL's.
class FormatsTest {
    private static final TextContext NEW_YORK = TextContext.of("America/New_York", Map.of(), 0);

    @Property(seed = "1", tries = 300)
    void numbers(
            @ForAll long integer,
            @ForAll BigInteger digits,
            @ForAll @IntRange(max = 40) int scale) {
        assertSurvives(SqlType.INT8, integer);
        assertSurvives(SqlType.FLOAT8, Double.longBitsToDouble(integer * 0x9E3779B97F4A7C15L));
        assertSurvives(
                SqlType.FLOAT4, (double) Float.intBitsToFloat((int) (integer * 0x9E3779B9L)));
        assertSurvives(
                SqlType.NUMERIC,
                Numeric.of(new BigDecimal(digits.multiply(BigInteger.valueOf(integer)), scale)));
    }

    @Property(seed = "2", tries = 300)
    void times(
            @ForAll @LongRange(min = -200_000_000_000_000_000L, max = 9_000_000_000_000_000_000L)
                    long micros,
            @ForAll short months,
            @ForAll short days) {
        assertSurvives(SqlType.TIMESTAMP, micros);
        assertSurvives(SqlType.TIMESTAMPTZ, micros);
        assertSurvives(SqlType.DATE, Times.dateOf(micros));
        assertSurvives(SqlType.TIME, Math.floorMod(micros, Times.MICROS_PER_DAY));
        assertSurvives(SqlType.INTERVAL, new Interval(months, days, micros));
    }

    @Property(seed = "3", tries = 300)
    void containers(@ForAll List<byte[]> seeds) {
        String letters = "\"\\{}, \n'aNULé";
        List<Bytes> texts =
                seeds.stream()
                        .map(
                                seed ->
                                        Bytes.of(
                                                IntStream.range(0, Math.min(5, seed.length))
                                                        .mapToObj(
                                                                i ->
                                                                        Character.toString(
                                                                                letters.charAt(
                                                                                        Math
                                                                                                .floorMod(
                                                                                                        seed[
                                                                                                                i],
                                                                                                        letters
                                                                                                                .length()))))
                                                        .collect(Collectors.joining())))
                        .toList();
        assertSurvives(SqlType.arrayOf(SqlType.TEXT), SqlArray.of(SqlType.TEXT, texts));
        assertSurvives(
                SqlType.arrayOf(SqlType.BYTEA),
                SqlArray.of(SqlType.BYTEA, seeds.stream().map(Bytes::of).toList()));
        assertSurvives(
                SqlType.JSONB,
                new Jsonb.JsonArray(texts.stream().<Jsonb>map(Jsonb.JsonString::new).toList()));
    }

    /// Decimals leave their fast path at the edge of a `long`.
    @Property(seed = "4", tries = 500)
    void decimalArithmeticIsExact(
            @ForAll long left,
            @ForAll long right,
            @ForAll @IntRange(max = 20) int leftScale,
            @ForAll @IntRange(max = 20) int rightScale) {
        Numeric a = Numeric.of(left, leftScale);
        Numeric b = Numeric.of(right, rightScale);
        BigDecimal x = BigDecimal.valueOf(left, leftScale);
        BigDecimal y = BigDecimal.valueOf(right, rightScale);

        assertThat(
                        Stream.of(
                                        a.add(b),
                                        a.subtract(b),
                                        a.multiply(b),
                                        a.negate(),
                                        a.round(rightScale, RoundingMode.HALF_UP))
                                .map(Numeric::toString))
                .isEqualTo(
                        Stream.of(
                                        x.add(y),
                                        x.subtract(y),
                                        x.multiply(y),
                                        x.negate(),
                                        x.setScale(rightScale, RoundingMode.HALF_UP))
                                .map(BigDecimal::toPlainString)
                                .toList());
        assertThat(Integer.signum(a.compareTo(b))).isEqualTo(x.compareTo(y));
        assertThat(a.round(leftScale + rightScale, RoundingMode.HALF_UP))
                .isEqualTo(a)
                .hasSameHashCodeAs(a);
    }

    /// Clients may send anything.
    @Property(seed = "5", tries = 200)
    void badInputIsAlwaysASqlError(@ForAll byte[] noise) {
        String letters = "0123456789 -+:./,eETZP{}[]\"x";
        String text =
                IntStream.range(0, Math.min(noise.length, 24))
                        .mapToObj(
                                i ->
                                        Character.toString(
                                                letters.charAt(
                                                        Math.floorMod(noise[i], letters.length()))))
                        .collect(Collectors.joining());
        for (SqlType type : TypeNames.builtIn()) {
            assertThat(
                            Stream.of(
                                            catchThrowable(() -> type.parse(text, NEW_YORK)),
                                            catchThrowable(() -> type.decode(noise)))
                                    .filter(Objects::nonNull))
                    .as("%s from \"%s\"", type, text)
                    .allMatch(SqlError.class::isInstance);
        }
    }

    private static void assertSurvives(SqlType type, Object value) {
        String text = type.toText(value, NEW_YORK);
        for (Object copy : List.of(type.parse(text, NEW_YORK), type.decode(type.encode(value)))) {
            assertThat(copy).as(text).isEqualTo(value);
            assertThat(type.toText(copy, NEW_YORK)).isEqualTo(text);
        }
    }

    /// The JDBC driver hangs up on any other style than ISO, so no suite can hold these answers of PostgreSQL's.
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    SQL, MDY | 01/02/2003 | 08/04/2031 09:05:00.5 EDT | 03/15/0044 12:00:00 BC
                    SQL, DMY | 01/02/2003 | 04/08/2031 09:05:00.5 EDT | 15/03/0044 12:00:00 BC
                    Postgres, MDY | 01-02-2003 | Mon Aug 04 09:05:00.5 2031 EDT | Fri Mar 15 12:00:00 0044 BC
                    Postgres, DMY | 01-02-2003 | Mon 04 Aug 09:05:00.5 2031 EDT | Fri 15 Mar 12:00:00 0044 BC
                    German, DMY | 01.02.2003 | 04.08.2031 09:05:00.5 EDT | 15.03.0044 12:00:00 BC
                    ISO, YMD | 2001-02-03 | 2031-08-04 09:05:00.5-04 | 0044-03-15 12:00:00 BC
                    """)
    void datesFollowTheDateStyle(String style, String date, String instant, String local) {
        TextContext context = TextContext.of("America/New_York", Map.of("datestyle", style), 0);
        Map<SqlType, List<String>> readAndWritten =
                Map.of(
                        SqlType.DATE, List.of("01/02/03", date),
                        SqlType.TIMESTAMPTZ, List.of("2031-08-04 09:05:00.5", instant),
                        SqlType.TIMESTAMP, List.of("0044-03-15 12:00 BC", local));
        readAndWritten.forEach(
                (type, texts) -> {
                    Object value = type.parse(texts.getFirst(), context);
                    assertThat(type.toText(value, context)).isEqualTo(texts.getLast());
                    assertThat(type.parse(texts.getLast(), context)).isEqualTo(value);
                });
    }
}

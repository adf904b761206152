package io.coppice.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowSorterTest {
    @Test
    void wideNumbersInClustersKeepTheOrderOfTies() {
        Random random = new Random(1);
        long[] values = new long[300_000];
        Arrays.setAll(
                values,
                _ -> (random.nextLong(3) << 60) + (random.nextLong() >> random.nextInt(8, 64)));
        Batch rows = new Batch(values.length, new LongVector(SqlType.INT8, values, null));

        assertThat(
                        RowSorter.order(
                                rows, List.of(SortKey.ascending(0)), RowSorterTest::onThreeThreads))
                .isEqualTo(
                        IntStream.range(0, values.length)
                                .boxed()
                                .sorted(Comparator.comparingLong(row -> values[row]))
                                .mapToInt(row -> row)
                                .toArray());
    }

    @Test
    void threadsSortStringsAndNullsInTheirOwnBuckets() {
        Random random = new Random(1);
        List<Object[]> rows =
                Stream.generate(
                                () ->
                                        new Object[] {
                                            Bytes.of("the same start " + random.nextInt(900)),
                                            random.nextInt(9) == 0 ? null : random.nextLong(50)
                                        })
                        .limit(100_000)
                        .toList();
        Batch batch = Batch.ofRows(List.of(SqlType.TEXT, SqlType.INT8), rows);
        List<SortKey> keys = List.of(SortKey.ascending(0), new SortKey(1, true, true));

        assertThat(RowSorter.order(batch, keys, RowSorterTest::onThreeThreads))
                .isEqualTo(
                        IntStream.range(0, rows.size())
                                .boxed()
                                .sorted((a, b) -> VectorOrder.compare(keys, batch, a, batch, b))
                                .mapToInt(row -> row)
                                .toArray());
    }

    private static void onThreeThreads(Runnable job) {
        Parallel.run(3, _ -> job.run(), new Cancellation());
    }

    @Property(tries = 60, seed = "1")
    void sortsAsAStableComparisonSortDoes(@ForAll long seed) {
        Random random = new Random(seed);
        List<SqlType> types =
                List.of(
                        SqlType.INT8,
                        SqlType.FLOAT8,
                        SqlType.TEXT,
                        SqlType.BPCHAR,
                        SqlType.NUMERIC);
        double[] reals = {0.0, -0.0, Double.NaN, -1.5, Double.POSITIVE_INFINITY, 2};
        // Some are equal in different scales, and some differ by less than a float can show.
        Numeric[] decimals = {
            null,
            Numeric.NAN,
            Numeric.POSITIVE_INFINITY,
            Numeric.ONE,
            Numeric.of(100, 2),
            Numeric.of(Numeric.powerOfTen(18) + 1, 18),
            Numeric.of(-1, 400),
            Numeric.ZERO,
            Numeric.of(new BigDecimal("1e400"))
        };
        String[] pieces = {"", "a", " ", "long shared prefix ", "é", "\1"};
        Supplier<Object> text =
                () ->
                        Bytes.of(
                                random.ints(4, 0, pieces.length)
                                        .mapToObj(i -> pieces[i])
                                        .collect(Collectors.joining()));
        List<Object[]> rows =
                Stream.generate(
                                () ->
                                        new Object[] {
                                            random.nextInt(9) == 0
                                                    ? null
                                                    : (Object) ((random.nextLong(5) - 2) << 40),
                                            reals[random.nextInt(reals.length)],
                                            random.nextInt(9) == 0 ? null : text.get(),
                                            text.get(),
                                            decimals[random.nextInt(decimals.length)]
                                        })
                        .limit(random.nextInt(2000))
                        .toList();
        List<SortKey> keys =
                random.ints(3, 0, types.size())
                        .mapToObj(
                                column ->
                                        new SortKey(
                                                column, random.nextBoolean(), random.nextBoolean()))
                        .toList();
        Comparator<Integer> expected = (_, _) -> 0;
        for (SortKey key : keys) {
            Comparator<Object> values = (a, b) -> types.get(key.column()).compare(a, b);
            Comparator<Object> directed = key.descending() ? values.reversed() : values;
            expected =
                    expected.thenComparing(
                            row -> rows.get(row)[key.column()],
                            key.nullsFirst()
                                    ? Comparator.nullsFirst(directed)
                                    : Comparator.nullsLast(directed));
        }

        assertThat(RowSorter.order(Batch.ofRows(types, rows), keys))
                .isEqualTo(
                        IntStream.range(0, rows.size())
                                .boxed()
                                .sorted(expected)
                                .mapToInt(row -> row)
                                .toArray());
    }
}

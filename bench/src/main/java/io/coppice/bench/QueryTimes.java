package io.coppice.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/// The times of one [Benchmark]. Coppice is the first contender.
///
/// @param failures one line for each query that failed or disagreed, and so has no row
record QueryTimes(
        String title, List<BenchDatabase.Kind> databases, List<Row> rows, List<String> failures) {
    /// @param millis the median of each contender
    /// @param firstMillis the first timed run of each
    /// @param chunks how many Coppice read, of how many
    record Row(String query, double[] millis, double[] firstMillis, String chunks) {
        double ratio() {
            return millis[0] / millis[1];
        }
    }

    Row geometricMean() {
        double[] means = new double[databases.size()];
        Arrays.setAll(
                means,
                i ->
                        Math.exp(
                                rows.stream()
                                        .mapToDouble(row -> Math.log(row.millis[i]))
                                        .average()
                                        .orElse(Double.NaN)));
        return new Row("geometric mean", means, means, "");
    }

    /// The geometric mean of the ratios in the first timed round.
    double firstRatio() {
        return Math.exp(
                rows.stream()
                        .mapToDouble(row -> Math.log(row.firstMillis[0] / row.firstMillis[1]))
                        .average()
                        .orElse(Double.NaN));
    }

    double meanMillis() {
        return geometricMean().millis[0];
    }

    double millisOf(String query) {
        return rows.stream()
                .filter(row -> row.query.equals(query))
                .mapToDouble(row -> row.millis[0])
                .findFirst()
                .orElse(Double.NaN);
    }

    void print() {
        Benchmark.print("%n%-14s", "query");
        databases.forEach(kind -> Benchmark.print("%15s", kind.title + " ms"));
        databases.stream().skip(1).forEach(peer -> Benchmark.print("%15s", "/ " + peer.title));
        Benchmark.print("%15s%n", "chunks read");
        rows.forEach(QueryTimes::print);
        print(geometricMean());
        failures.forEach(failure -> Benchmark.print("FAILED, and not in the mean: %s%n", failure));
        Benchmark.print(
                "%s%n", failures.isEmpty() && databases.size() > 1 ? "Every answer agreed.\n" : "");
    }

    private static void print(Row row) {
        Benchmark.print("%-14s", row.query);
        DoubleStream.of(row.millis).forEach(time -> Benchmark.print("%15.1f", time));
        DoubleStream.of(row.millis)
                .skip(1)
                .forEach(time -> Benchmark.print("%15.2f", row.millis[0] / time));
        Benchmark.print("%15s%n", row.chunks);
    }
}

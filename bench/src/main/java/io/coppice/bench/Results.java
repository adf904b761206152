package io.coppice.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/// The times of one [Race]. Coppice is the first contender.
///
/// @param failures one line for each query that failed or disagreed, and so has no row
record Results(
        String title, List<Contender.Kind> contenders, List<Row> rows, List<String> failures) {
    /// @param millis the median of each contender
    /// @param chunks how many Coppice read, of how many
    record Row(String query, double[] millis, String chunks) {
        double ratio() {
            return millis[0] / millis[1];
        }
    }

    Row geometricMean() {
        double[] means = new double[contenders.size()];
        Arrays.setAll(
                means,
                i ->
                        Math.exp(
                                rows.stream()
                                        .mapToDouble(row -> Math.log(row.millis[i]))
                                        .average()
                                        .orElse(Double.NaN)));
        return new Row("geometric mean", means, "");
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
        Race.print("%n%-14s", "query");
        contenders.forEach(kind -> Race.print("%15s", kind.title + " ms"));
        contenders.stream().skip(1).forEach(peer -> Race.print("%15s", "/ " + peer.title));
        Race.print("%15s%n", "chunks read");
        rows.forEach(Results::print);
        print(geometricMean());
        failures.forEach(failure -> Race.print("FAILED, and not in the mean: %s%n", failure));
        Race.print(
                "%s%n",
                failures.isEmpty() && contenders.size() > 1 ? "Every answer agreed.\n" : "");
    }

    private static void print(Row row) {
        Race.print("%-14s", row.query);
        DoubleStream.of(row.millis).forEach(time -> Race.print("%15.1f", time));
        DoubleStream.of(row.millis)
                .skip(1)
                .forEach(time -> Race.print("%15.2f", row.millis[0] / time));
        Race.print("%15s%n", row.chunks);
    }
}

package io.coppice.bench;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/// Runs all queries round after round. The contenders take turns at each, so that all meet the same noise.
record Rounds(List<BenchDatabase> databases, List<Benchmark.Query> queries, int warmups, int runs) {
    private static final Pattern CHUNKS = Pattern.compile("Total Chunks: total=(\\d+) read=(\\d+)");

    QueryTimes run(String title, boolean explains) throws SQLException {
        double[][][] millis = new double[queries.size()][databases.size()][warmups + runs];
        Map<Integer, String> failures = new TreeMap<>();
        for (int round = 0; round < warmups + runs; round++) {
            for (int i = 0; i < queries.size(); i++) {
                try {
                    if (!failures.containsKey(i)) {
                        time(queries.get(i), round, millis[i]);
                    }
                } catch (SQLException e) {
                    failures.put(i, queries.get(i).name() + ": " + e.getMessage());
                }
            }
        }
        List<QueryTimes.Row> rows = new ArrayList<>();
        for (int i = 0; i < queries.size(); i++) {
            if (!failures.containsKey(i)) {
                String plan =
                        databases
                                .getFirst()
                                .query("EXPLAIN ANALYZE " + queries.get(i).sql().apply(0))
                                .text();
                Benchmark.print("%s", explains ? queries.get(i).name() + "\n" + plan + "\n\n" : "");
                rows.add(
                        new QueryTimes.Row(
                                queries.get(i).name(),
                                medians(millis[i]),
                                firstTimed(millis[i]),
                                chunksRead(plan)));
            }
        }
        return new QueryTimes(
                title,
                databases.stream().map(BenchDatabase::kind).toList(),
                rows,
                List.copyOf(failures.values()));
    }

    private void time(Benchmark.Query query, int round, double[][] millis) throws SQLException {
        List<Answer> answers = new ArrayList<>();
        for (int i = 0; i < databases.size(); i++) {
            String sql = query.text(databases.get(i).kind(), round);
            long start = System.nanoTime();
            answers.add(databases.get(i).query(sql));
            millis[i][round] = (System.nanoTime() - start) / 1e6;
        }
        for (int i = 1; i < databases.size(); i++) {
            Optional<String> difference =
                    answers.getFirst()
                            .difference(answers.get(i), query.orderColumn(), query.roundsHalves());
            if (difference.isPresent()) {
                throw new SQLException(
                        "the answer is not "
                                + databases.get(i).kind().title
                                + "'s: "
                                + difference.get());
            }
        }
    }

    private double[] medians(double[][] millis) {
        return Stream.of(millis)
                .mapToDouble(times -> Quantiles.of(DoubleStream.of(times).skip(warmups)).median())
                .toArray();
    }

    private double[] firstTimed(double[][] millis) {
        return Stream.of(millis).mapToDouble(times -> times[warmups]).toArray();
    }

    private static String chunksRead(String plan) {
        return CHUNKS.matcher(plan)
                .results()
                .map(chunks -> chunks.group(2) + " of " + chunks.group(1))
                .findFirst()
                .orElse("");
    }
}

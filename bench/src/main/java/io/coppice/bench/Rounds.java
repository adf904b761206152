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
record Rounds(List<Contender> contenders, List<Race.Query> queries, int warmups, int runs) {
    private static final Pattern CHUNKS = Pattern.compile("Total Chunks: total=(\\d+) read=(\\d+)");

    Results run(String title, boolean explains) throws SQLException {
        double[][][] millis = new double[queries.size()][contenders.size()][warmups + runs];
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
        List<Results.Row> rows = new ArrayList<>();
        for (int i = 0; i < queries.size(); i++) {
            if (!failures.containsKey(i)) {
                String plan =
                        contenders
                                .getFirst()
                                .query("EXPLAIN ANALYZE " + queries.get(i).sql().apply(0))
                                .text();
                Race.print("%s", explains ? queries.get(i).name() + "\n" + plan + "\n\n" : "");
                rows.add(
                        new Results.Row(
                                queries.get(i).name(), medians(millis[i]), chunksRead(plan)));
            }
        }
        return new Results(
                title,
                contenders.stream().map(Contender::kind).toList(),
                rows,
                List.copyOf(failures.values()));
    }

    private void time(Race.Query query, int round, double[][] millis) throws SQLException {
        String sql = query.sql().apply(round);
        List<Answer> answers = new ArrayList<>();
        for (int i = 0; i < contenders.size(); i++) {
            long start = System.nanoTime();
            answers.add(contenders.get(i).query(sql));
            millis[i][round] = (System.nanoTime() - start) / 1e6;
        }
        for (int i = 1; i < contenders.size(); i++) {
            Optional<String> difference =
                    answers.getFirst().difference(answers.get(i), query.orderColumn());
            if (difference.isPresent()) {
                throw new SQLException(
                        "the answer is not "
                                + contenders.get(i).kind().title
                                + "'s: "
                                + difference.get());
            }
        }
    }

    private double[] medians(double[][] millis) {
        return Stream.of(millis)
                .mapToDouble(times -> Spread.of(DoubleStream.of(times).skip(warmups)).median())
                .toArray();
    }

    private static String chunksRead(String plan) {
        return CHUNKS.matcher(plan)
                .results()
                .map(chunks -> chunks.group(2) + " of " + chunks.group(1))
                .findFirst()
                .orElse("");
    }
}

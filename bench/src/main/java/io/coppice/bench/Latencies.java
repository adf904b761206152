package io.coppice.bench;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/// How long each run of one operation took.
final class Latencies {
    /// One statement, with the check of its result.
    interface Operation {
        void run() throws SQLException;
    }

    /// Short, so that all contenders meet the same drift of the machine's speed.
    private static final Duration TURN = Duration.ofMillis(200);

    private double[] millis = new double[1024];
    private int count;

    /// Lets operations take turns, untimed for `warmUp` and then timed. Both are for all together.
    static List<Latencies> inTurns(List<Operation> operations, Duration warmUp, Duration timed)
            throws SQLException {
        inTurns(operations, warmUp);
        return inTurns(operations, timed);
    }

    private static List<Latencies> inTurns(List<Operation> operations, Duration total)
            throws SQLException {
        List<Latencies> all = operations.stream().map(_ -> new Latencies()).toList();
        long rounds = Math.max(1, total.dividedBy(TURN.multipliedBy(operations.size())));
        for (long round = 0; round < rounds; round++) {
            for (int i = 0; i < operations.size(); i++) {
                all.get(i).repeat(operations.get(i), TURN);
            }
        }
        return all;
    }

    private void repeat(Operation operation, Duration length) throws SQLException {
        long end = System.nanoTime() + length.toNanos();
        do {
            time(operation);
        } while (System.nanoTime() < end);
    }

    void time(Operation operation) throws SQLException {
        long start = System.nanoTime();
        operation.run();
        double taken = (System.nanoTime() - start) / 1e6;
        if (count == millis.length) {
            millis = Arrays.copyOf(millis, 2 * count);
        }
        millis[count++] = taken;
    }

    double mean() {
        return Arrays.stream(millis, 0, count).average().orElseThrow();
    }

    private double percentile(int percent) {
        return Arrays.stream(millis, 0, count)
                .sorted()
                .toArray()[(int) ((long) count * percent / 100)];
    }

    /// Prints two cases of one operation, and how many times the first's time the second takes.
    static void compare(
            String work, String firstCase, Latencies first, String secondCase, Latencies second) {
        Benchmark.print(
                "%n%-28s%12s%12s%12s%12s%n", work, "runs", "mean ms", "median ms", "p99 ms");
        first.print(firstCase);
        second.print(secondCase);
        Benchmark.print(
                "%-40s%11.2fx%11.2fx%11.2fx%n",
                "ratio",
                second.mean() / first.mean(),
                second.percentile(50) / first.percentile(50),
                second.percentile(99) / first.percentile(99));
    }

    private void print(String label) {
        Benchmark.print(
                "%-28s%12d%12.3f%12.3f%12.3f%n",
                label, count, mean(), percentile(50), percentile(99));
    }
}

package io.coppice.regress.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.regress.faults.Call.Append;
import io.coppice.regress.faults.Call.Fate;
import io.coppice.regress.faults.Call.Read;
import io.coppice.regress.faults.Call.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The checker passes what snapshot isolation allows, and catches each planted anomaly.
class CheckerTest {
    private static final int X = 1;
    private static final int Y = 2;
    private static final String CYCLE = "no order explains";

    /// All these overlap in time.
    private static Call committed(Step... steps) {
        return new Call(0, 100, Fate.COMMITTED, List.of(steps));
    }

    private static Call ending(Fate fate, Step... steps) {
        return new Call(0, 100, fate, List.of(steps));
    }

    private static Read read(int key, Integer... values) {
        return new Read(key, List.of(values));
    }

    private static String verdict(List<Integer> x, List<Integer> y, Call... calls) {
        return String.join("\n", Checker.anomalies(List.of(calls), Map.of(X, x, Y, y)));
    }

    @Test
    void writeSkewAndEitherOutcomeOfAnUnansweredCommitAreAllowed() {
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(2),
                                committed(read(Y), new Append(X, 1), read(X, 1)),
                                committed(read(X), new Append(Y, 2))))
                .isEmpty();
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(),
                                ending(Fate.UNKNOWN, new Append(X, 1)),
                                ending(Fate.UNKNOWN, new Append(Y, 2)),
                                new Call(200, 300, Fate.COMMITTED, List.of(read(X)))))
                .isEmpty();
    }

    private static String serialVerdict(List<Integer> x, List<Integer> y, Call... calls) {
        return String.join("\n", Checker.serialAnomalies(List.of(calls), Map.of(X, x, Y, y)));
    }

    @Test
    void writeSkewAndTheReadOnlyAnomalyAreNotSerializable() {
        Call first = committed(read(Y), new Append(X, 1), read(X, 1));
        assertThat(
                        serialVerdict(
                                List.of(1),
                                List.of(2),
                                first,
                                committed(read(X), new Append(Y, 2))))
                .startsWith(CYCLE);

        Call second = committed(read(Y), new Append(Y, 2));
        Call report = committed(read(X), read(Y, 2));
        assertThat(serialVerdict(List.of(1), List.of(2), first, second)).isEmpty();
        assertThat(verdict(List.of(1), List.of(2), first, second, report)).isEmpty();
        assertThat(serialVerdict(List.of(1), List.of(2), first, second, report)).startsWith(CYCLE);
    }

    @Test
    void aSkewWhoseOtherHalfFailedIsSerializable() {
        assertThat(
                        serialVerdict(
                                List.of(1),
                                List.of(),
                                committed(read(Y), new Append(X, 1)),
                                ending(Fate.ABORTED, read(X), new Append(Y, 2))))
                .isEmpty();
    }

    @Test
    void writesMustBeKeptOnceAndWhole() {
        assertThat(verdict(List.of(), List.of(), committed(new Append(X, 1))))
                .startsWith("lost write");
        assertThat(verdict(List.of(1, 1), List.of(), committed(new Append(X, 1))))
                .startsWith("write applied twice");
        assertThat(verdict(List.of(1), List.of(), ending(Fate.ABORTED, new Append(X, 1))))
                .startsWith("write of a failed");
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(),
                                ending(Fate.UNKNOWN, new Append(X, 1), new Append(Y, 2))))
                .startsWith("torn commit");
        assertThat(verdict(List.of(7), List.of())).startsWith("value that nobody wrote");
    }

    @Test
    void aDirtyReadAndAnUnseenOwnWriteAreCaught() {
        assertThat(
                        verdict(
                                List.of(),
                                List.of(),
                                ending(Fate.ABORTED, new Append(X, 1)),
                                committed(read(X, 1))))
                .startsWith("read of a state that never was");
        assertThat(verdict(List.of(1), List.of(), committed(new Append(X, 1), read(X))))
                .startsWith("own write not seen");
    }

    @Test
    void aStaleReadIsCaught() {
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(),
                                committed(new Append(X, 1)),
                                new Call(50, 150, Fate.COMMITTED, List.of(read(Y))),
                                new Call(200, 300, Fate.COMMITTED, List.of(read(X)))))
                .startsWith(CYCLE);
    }

    @Test
    void tornAndChangingSnapshotsAreCaught() {
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(2),
                                committed(new Append(X, 1), new Append(Y, 2)),
                                committed(read(X, 1), read(Y))))
                .startsWith(CYCLE);
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(),
                                committed(new Append(X, 1)),
                                ending(Fate.ABORTED, read(X), read(X, 1))))
                .startsWith(CYCLE);
    }

    @Test
    void aLostUpdateCrossedWritesAndALongForkAreCaught() {
        assertThat(
                        verdict(
                                List.of(1, 2),
                                List.of(),
                                committed(read(X), new Append(X, 1)),
                                committed(read(X), new Append(X, 2))))
                .startsWith(CYCLE);
        assertThat(
                        verdict(
                                List.of(1, 3),
                                List.of(4, 2),
                                committed(new Append(X, 1), new Append(Y, 2)),
                                committed(new Append(X, 3), new Append(Y, 4))))
                .startsWith(CYCLE);
        assertThat(
                        verdict(
                                List.of(1),
                                List.of(2),
                                committed(new Append(X, 1)),
                                committed(new Append(Y, 2)),
                                committed(read(X, 1), read(Y)),
                                committed(read(X), read(Y, 2))))
                .startsWith(CYCLE);
    }

    @Test
    void aWritePlantedBehindTheBackOfARealRunIsCaught(@TempDir Path folder) throws Exception {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(folder);
                FaultClient client =
                        new FaultClient(
                                cluster.url(),
                                complaint -> {
                                    throw new AssertionError(complaint);
                                })) {
            Workload lists = new ListAppends();
            Workload bank = new Bank();
            Workload depots = new Depots("BEGIN");
            Random random = new Random(5);
            for (Workload workload : List.of(lists, bank, depots)) {
                workload.create(client);
                IntStream.range(0, 50).forEach(_ -> workload.step(client, random));
                assertThat(workload.anomalies(client)).isEmpty();
            }
            client.execute(
                    "UPDATE list SET items = '' WHERE id = 3; DELETE FROM receipt WHERE id = 1");
            assertThat(lists.anomalies(client))
                    .isNotEmpty()
                    .allMatch(anomaly -> anomaly.startsWith("lost write"));
            assertThat(bank.anomalies(client)).contains("lost write: transfer 1");

            client.execute("DELETE FROM journal WHERE id = 1");
            assertThat(depots.anomalies(client))
                    .singleElement()
                    .asString()
                    .startsWith("torn commit");
        }
    }
}

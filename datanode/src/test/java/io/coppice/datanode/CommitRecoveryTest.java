package io.coppice.datanode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cluster.commit.Outcome;
import io.coppice.engine.error.SqlError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// A commit across two groups, stopped at each of its steps.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
class CommitRecoveryTest {
    private Rig rig;
    private long nextId;

    enum Stop {
        BEFORE_PREPARING,
        DECIDER_PREPARED,
        FOLLOWER_PREPARED,
        BOTH_PREPARED,
        DECIDED,
        FINISHED
    }

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        rig = new Rig(folder, 2, 1);
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    /// One row to the first group's buffer, and a segment's worth to the second.
    private Rig.Work write(long id) {
        return rig.begin().insert(1, LongStream.of(id)).insert(2, LongStream.range(id, id + 5000));
    }

    private long freshId() {
        return nextId += 10_000;
    }

    private Rig.Work runUntil(Stop stop, long id) {
        Rig.Work work = write(id);
        if (stop != Stop.BEFORE_PREPARING && stop != Stop.FOLLOWER_PREPARED) {
            work.prepare(1);
        }
        if (stop.compareTo(Stop.FOLLOWER_PREPARED) >= 0) {
            work.prepare(2);
        }
        if (stop.compareTo(Stop.DECIDED) >= 0) {
            Outcome outcome = work.proposeCommit();
            if (stop == Stop.FINISHED) {
                work.finish(2, outcome);
            }
        }
        return work;
    }

    private void assertWholeOrAbsent(Stop stop, long id) {
        boolean committed = stop.compareTo(Stop.DECIDED) >= 0;
        assertThat(rig.read(1).contains(id))
                .as("the first group after %s", stop)
                .isEqualTo(committed);
        assertThat(rig.read(2).stream().filter(found -> found >= id && found < id + 5000).count())
                .as("the second group after %s", stop)
                .isEqualTo(committed ? 5000 : 0);
    }

    @ParameterizedTest
    @EnumSource
    void recoveryFinishesOrUndoesWhatAVanishedCoordinatorLeft(Stop stop) {
        long id = freshId();
        runUntil(stop, id).vanish();

        assertWholeOrAbsent(stop, id);
    }

    @Test
    void aCommitThatArrivesAfterItsFenceIsRefused() {
        long id = freshId();
        Rig.Work work = rig.begin().insert(1, LongStream.of(id));
        work.fence(1);

        assertThatThrownBy(() -> work.commitAlone(1)).isInstanceOf(SqlError.class);
        assertThat(rig.read(1)).doesNotContain(id);
    }

    @Test
    void aScanWaitsForACommitOnlyIfItMayWantItsRows() {
        long id = freshId();
        Rig.Work work = rig.begin().insert(1, LongStream.of(id)).insert(2, LongStream.of(id));
        work.prepare(1);
        work.prepare(2);

        assertThat(rig.begin().countBuffered(2, id + 1)).isZero();

        work.proposeCommit();
        work.vanish();
        assertThat(rig.begin().countBuffered(2, id)).isOne();
    }

    @Test
    void aReadThatChoosesItsSnapshotSeesEveryAcknowledgedCommit() {
        long applied = freshId();
        long onlyDecided = freshId();
        Rig.Work reader = rig.begin();
        rig.begin().insert(2, LongStream.of(applied)).commitAlone(2);
        runUntil(Stop.DECIDED, onlyDecided).vanish();

        assertThat(reader.read(2)).doesNotContain(applied, onlyDecided);
        assertThat(reader.catchingUp().read(2)).contains(applied, onlyDecided);
    }

    @Test
    void aReadThatChoosesItsSnapshotWaitsForACommitThatOthersSeeAlready() {
        long id = freshId();
        Rig.Work reader = rig.begin().catchingUp();
        reader.read(2);
        runUntil(Stop.DECIDED, id).vanish();

        assertThat(reader.read(1)).contains(id);
        assertThat(reader.read(2)).contains(id);
    }

    @Test
    void aReadThatChoosesItsSnapshotSeesWhatARestartedLeaderHasInItsCheckpoint()
            throws IOException {
        long id = freshId();
        Rig.Work reader = rig.begin().catchingUp();
        rig.begin().insert(1, LongStream.of(id)).commitAlone(1);
        rig.restartDatanodes();

        assertThat(reader.read(1)).contains(id);
    }

    @Test
    void theOutcomesAreTheSameWhenTheDatanodesRestartToo() throws IOException {
        Map<Stop, Long> ids = new EnumMap<>(Stop.class);
        List<Rig.Work> works =
                Arrays.stream(Stop.values())
                        .map(stop -> runUntil(stop, ids.computeIfAbsent(stop, _ -> freshId())))
                        .toList();

        rig.restartDatanodes();

        assertThatThrownBy(() -> rig.begin().insert(2, LongStream.of(ids.get(Stop.BOTH_PREPARED))))
                .as("a prepared key stays locked")
                .hasMessageContaining("lock timeout");
        assertThatThrownBy(() -> works.getFirst().prepare(1))
                .hasMessageContaining("lost the transaction");
        works.forEach(Rig.Work::vanish);
        ids.forEach(this::assertWholeOrAbsent);
    }

    @Test
    void aSlowCoordinatorFindsThatTheFirstDecisionHasWon() {
        long id = freshId();
        Rig.Work work = runUntil(Stop.BOTH_PREPARED, id);
        work.vanish();
        assertThat(rig.read(2)).doesNotContain(id);

        assertThat(work.proposeCommit()).isEqualTo(Outcome.ABORTED);
        assertThat(rig.read(1)).doesNotContain(id);
    }

    @Test
    void aReaderWaitsForACommitThatItsSnapshotMustSee() {
        long id = freshId();
        Rig.Work work = runUntil(Stop.BOTH_PREPARED, id);
        Outcome outcome = work.proposeCommit();
        CompletableFuture<List<Long>> reading = CompletableFuture.supplyAsync(() -> rig.read(2));

        assertThatThrownBy(() -> reading.get(200, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        work.finish(2, outcome);
        assertThat(reading.join()).contains(id);
    }

    @Test
    void aReaderDoesNotWaitForAnOpenTransaction() {
        long id = freshId();
        Rig.Work work = write(id);

        assertThat(rig.read(2)).doesNotContain(id);
        assertThat(work.read(2)).contains(id);
    }

    @Test
    void aLoadFindsAKeyThatAnEarlierLoadStored() {
        long id = freshId();
        rig.begin()
                .insert(1, LongStream.range(id, id + 9000).filter(key -> key % 2 == 0))
                .commitAlone(1);

        assertThatThrownBy(
                        () ->
                                rig.begin()
                                        .insert(
                                                1,
                                                LongStream.range(id, id + 9000)
                                                        .filter(
                                                                key ->
                                                                        key % 2 == 1
                                                                                || key
                                                                                        == id
                                                                                                + 8000)))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error ->
                                assertThat(error.report().fields())
                                        .containsEntry(
                                                SqlError.Field.DETAIL,
                                                "Key (id)=(" + (id + 8000) + ") already exists."));
    }
}

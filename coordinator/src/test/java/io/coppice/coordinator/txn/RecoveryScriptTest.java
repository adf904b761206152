package io.coppice.coordinator.txn;

import static io.coppice.coordinator.txn.ScriptedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.coordinator.txn.ScriptedCluster.Member;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryScriptTest {
    private static final Outcome COMMITTED = new Outcome(7);

    private ScriptedCluster cluster;
    private ManualClock clock;
    private Member first;
    private ScriptedGroup decider;
    private ScriptedGroup follower;
    private TransactionId id;
    private Participants transaction;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new ScriptedCluster(folder);
        clock = cluster.clock;
        first = cluster.addCoordinator();
        decider = cluster.addGroup();
        follower = cluster.addGroup();
        first.client.freshTopology();
        id = new TransactionId(first.client.node(), 1, 1);
        first.running.add(id);
        transaction = new Participants(first.client, first.catalogLease, first.lease(), id);
        transaction.join(decider.group());
        transaction.join(follower.group());
        clock.eachRound(decider::recover);
        clock.eachRound(follower::recover);
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void whatACoordinatorStillRunsIsLeftAlone() {
        prepare(decider);
        clock.pass(600);
        assertThat(decider.prepared()).hasSize(1);
        assertThat(follower.open()).containsExactly(id);
    }

    @Test
    void whatItNoLongerKnowsIsDroppedInTheSecondRound() {
        first.running.clear();
        follower.recover();
        assertThat(follower.open()).containsExactly(id);
        follower.recover();
        assertThat(follower.ended).containsEntry(id, Outcome.ABORTED);
    }

    @Test
    void anOpenTransactionOutlastsAShortAbsenceOnly() {
        first.crash();
        clock.pass(3);
        assertThat(follower.open()).containsExactly(id);
        clock.pass(1);
        assertThat(follower.ended).containsEntry(id, Outcome.ABORTED);
    }

    @Test
    void aCrashBeforeTheDecisionAbortsEverywhere() {
        prepare(decider);
        prepare(follower);
        first.crash();
        clock.pass(1);
        assertThat(decider.ended).containsEntry(id, Outcome.ABORTED);
        assertThat(follower.ended).containsEntry(id, Outcome.ABORTED);
    }

    @Test
    void aCrashBeforeTheDeciderPreparedAbortsToo() {
        prepare(follower);
        first.crash();
        clock.pass(4);
        assertThat(follower.ended.get(id).committed()).isFalse();
        assertThat(decider.ended.get(id).committed()).isFalse();
    }

    @Test
    void aCrashAfterTheDecisionCommitsEverywhere() {
        prepareAndDecide();
        first.crash();
        clock.pass(1);
        assertThat(follower.ended).containsEntry(id, COMMITTED);
    }

    @Test
    void aDecisionIsForgottenOnlyOnceEveryGroupHasIt() {
        prepareAndDecide();
        clock.pass(15);
        assertThat(decider.decisions()).hasSize(1);
        assertThat(follower.prepared()).hasSize(1);

        follower.before(
                CommitMessages.Finish.class,
                () -> {
                    throw SqlError.of(SqlState.DISK_FULL, "no room");
                });
        assertFails(SqlState.DISK_FULL, () -> clock.pass(1));
        assertThat(decider.decisions()).hasSize(1);

        clock.pass(1);
        assertThat(follower.ended).containsEntry(id, COMMITTED);
        assertThat(decider.decisions()).isEmpty();
    }

    private CommitParticipants participants() {
        return new CommitParticipants(id, List.of(decider.group(), follower.group()));
    }

    private void prepare(ScriptedGroup group) {
        transaction.call(group.group(), new CommitMessages.Prepare(group.group(), participants()));
    }

    private void prepareAndDecide() {
        prepare(decider);
        prepare(follower);
        transaction.call(
                decider.group(),
                new CommitMessages.Decide(new Decision(participants(), COMMITTED)));
    }
}

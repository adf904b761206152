package io.coppice.coordinator.txn;

import static io.coppice.coordinator.txn.ScriptedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cluster.commit.CommitMessages;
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

class CommitTest {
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
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void oneGroupCommitsWithOneMessage() {
        commit();
        assertThat(decider.heard).containsExactly("Join", "CommitAlone");
        assertThat(decider.ended.get(id).committed()).isTrue();
    }

    @Test
    void twoGroupsCommitAtOneTimestamp() {
        commitInBoth();
        assertThat(decider.heard).containsExactly("Join", "Prepare", "Decide");
        assertThat(follower.heard).containsExactly("Join", "Prepare", "Finish");
        assertEndedInBoth(true);
    }

    @Test
    void aGroupThatHasLostTheTransactionAbortsItEverywhere() {
        follower.before(CommitMessages.Prepare.class, () -> follower.abandon(id));
        assertFails(SqlState.SERIALIZATION_FAILURE, this::commitInBoth);
        assertEndedInBoth(false);
    }

    @Test
    void aLostAnswerToPrepareIsASureAbort() {
        follower.after(CommitMessages.Prepare.class, CommitTest::breakConnection);
        assertFails(SqlState.SERIALIZATION_FAILURE, this::commitInBoth);
        assertEndedInBoth(false);
    }

    @Test
    void aLostAnswerToDecideIsAskedForAgain() {
        decider.after(CommitMessages.Decide.class, CommitTest::breakConnection);
        commitInBoth();
        assertThat(decider.heard).endsWith("Decide", "Decide");
        assertEndedInBoth(true);
    }

    @Test
    void aLostAnswerFromTheOnlyGroupLeavesTheOutcomeUnknown() {
        decider.after(CommitMessages.CommitAlone.class, CommitTest::breakConnection);
        assertFails(SqlState.TRANSACTION_RESOLUTION_UNKNOWN, this::commit);
        assertThat(decider.heard).containsExactly("Join", "CommitAlone", "Fence");
    }

    @Test
    void aCommitThatWasHeldUpCannotLandAfterItsError() {
        long lease = first.lease().require();
        decider.before(CommitMessages.CommitAlone.class, CommitTest::breakConnection);
        assertFails(SqlState.TRANSACTION_RESOLUTION_UNKNOWN, this::commit);

        assertFails(SqlState.NOT_LEADER, () -> deliverCommit(lease));
        assertThat(decider.ended.get(id).committed()).isFalse();
        assertThat(first.lease().number()).isEqualTo(lease);
    }

    @Test
    void norCanItIfItsLeaderStaysOutOfReach() {
        long lease = first.lease().require();
        decider.before(CommitMessages.CommitAlone.class, CommitTest::breakConnection);
        decider.before(CommitMessages.Fence.class, this::breakEveryFence);
        assertFails(SqlState.TRANSACTION_RESOLUTION_UNKNOWN, this::commit);

        assertFails(SqlState.SERIALIZATION_FAILURE, () -> deliverCommit(lease));
        assertThat(decider.ended).isEmpty();
    }

    private void breakEveryFence() {
        decider.before(CommitMessages.Fence.class, this::breakEveryFence);
        breakConnection();
    }

    private void deliverCommit(long lease) {
        decider.commitAlone(new CommitMessages.CommitAlone(decider.group(), id, lease));
    }

    @Test
    void anAbortByRecoveryBeatsALaterDecision() {
        decider.before(
                CommitMessages.Decide.class,
                () -> {
                    first.becomeUnreachable();
                    follower.recover();
                    follower.recover();
                });
        assertFails(SqlState.SERIALIZATION_FAILURE, this::commitInBoth);
        assertEndedInBoth(false);
    }

    @Test
    void aCommitThatTheDeciderHasForgottenIsNotReportedAsAborted() {
        decider.after(
                CommitMessages.Decide.class,
                () -> {
                    decider.recover();
                    clock.pass(16);
                    decider.recover();
                    breakConnection();
                });
        assertFails(SqlState.TRANSACTION_RESOLUTION_UNKNOWN, this::commitInBoth);
        assertEndedInBoth(true);
    }

    @Test
    void aStallBetweenPrepareAndTheTimestampCannotCommit() {
        follower.after(CommitMessages.Prepare.class, this::stallPastTheLease);
        assertFails(SqlState.SERIALIZATION_FAILURE, this::commitInBoth);
        assertEndedInBoth(false);
    }

    @Test
    void norCanACommitInOneGroupThatArrivesLate() {
        decider.before(CommitMessages.CommitAlone.class, this::stallPastTheLease);
        assertFails(SqlState.SERIALIZATION_FAILURE, this::commit);
        assertThat(decider.ended).isEmpty();
    }

    private void stallPastTheLease() {
        first.standsStill = true;
        clock.pass(9);
    }

    private static void breakConnection() {
        throw SqlError.of(SqlState.CONNECTION_FAILURE, "the connection broke");
    }

    private void commit() {
        transaction.commit(List.of(), false, first.lease().require(), null);
    }

    private void commitInBoth() {
        transaction.join(follower.group());
        commit();
    }

    private void assertEndedInBoth(boolean committed) {
        assertThat(decider.ended.get(id).committed()).isEqualTo(committed);
        assertThat(follower.ended).isEqualTo(decider.ended);
    }
}

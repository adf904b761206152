package io.coppice.coordinator.txn;

import static io.coppice.coordinator.txn.ScriptedCluster.assertFails;
import static io.coppice.coordinator.txn.TableLock.ACCESS_EXCLUSIVE;
import static io.coppice.coordinator.txn.TableLock.ACCESS_SHARE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.txn.ScriptedCluster.Member;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ClusterLocksTest {
    private static final long TABLE = 20_000;

    private ScriptedCluster cluster;
    private ManualClock clock;
    private Member first;
    private Member second;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new ScriptedCluster(folder);
        clock = cluster.clock;
        first = cluster.addCoordinator();
        second = cluster.addCoordinator();
        first.client.freshTopology();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aStrongLockHoldsOnEveryCoordinatorUntilItIsReleased() {
        LockGrant held = first.grant(1, TABLE, ACCESS_EXCLUSIVE);
        assertThat(first.locks.acquire(held, null)).isEqualTo(LockTable.Answer.GRANTED);
        clock.pass(60);
        assertThat(second.tryLock(2, TABLE, ACCESS_SHARE)).isFalse();

        first.locks.release(List.of(held));
        assertThat(second.tryLock(2, TABLE, ACCESS_SHARE)).isTrue();
    }

    @Test
    void aLockThatOneCoordinatorRefusesIsLeftOnNone() {
        assertThat(second.tryLock(2, TABLE, ACCESS_SHARE)).isTrue();
        assertThat(first.tryLock(1, TABLE, ACCESS_EXCLUSIVE)).isFalse();
        assertThat(first.tryLock(3, TABLE, ACCESS_SHARE)).isTrue();
    }

    @Test
    void aStalledHolderLosesItsLockWithItsLeaseAndFindsOut() {
        LockGrant held = first.grant(1, TABLE, ACCESS_EXCLUSIVE);
        first.locks.acquire(held, null);
        first.standsStill = true;
        clock.pass(7);
        assertThat(second.tryLock(2, TABLE, ACCESS_EXCLUSIVE)).isFalse();
        clock.pass(2);
        assertThat(second.tryLock(2, TABLE, ACCESS_EXCLUSIVE)).isTrue();

        first.standsStill = false;
        assertFails(SqlState.ADMIN_SHUTDOWN, () -> first.locks.requireLease(held.lease()));
        assertThat(first.locks.sessionsWithLostLocks()).containsExactly(1L);
        first.locks.release(List.of(held));
        assertThat(first.tryLock(3, TABLE, ACCESS_SHARE)).as("under its new lease").isFalse();
    }

    @Test
    void aCoordinatorThatIsGoneIsPassedOverOnlyAfterItsLease() {
        assertThat(second.tryLock(2, TABLE, ACCESS_SHARE)).isTrue();
        second.crash();
        first.client.freshTopology();

        assertThat(first.locks.acquire(first.grant(1, TABLE, ACCESS_EXCLUSIVE), null))
                .isEqualTo(LockTable.Answer.GRANTED_AFTER_WAITING);
        assertThat(clock.elapsed()).isGreaterThan(CoordinatorLease.LENGTH);
    }

    @Test
    void oneThatKeepsItsLeaseIsNeverPassedOver() {
        second.becomeUnreachable();
        first.client.freshTopology();

        assertFails(SqlState.CANNOT_CONNECT_NOW, () -> first.tryLock(1, TABLE, ACCESS_EXCLUSIVE));
        assertThat(first.locks.local().grants()).isEmpty();
    }

    @Test
    void aCoordinatorThatJoinsLearnsOfTheLocksThatAreHeld() throws IOException {
        assertThat(first.tryLock(1, TABLE, ACCESS_EXCLUSIVE)).isTrue();
        assertThat(cluster.addCoordinator().tryLock(3, TABLE, ACCESS_SHARE)).isFalse();
    }

    @Test
    void aLockThatIsAwaitedAlsoWaitsForACoordinatorThatJoinsMeanwhile() throws IOException {
        LockGrant wanted = first.grant(1, TABLE, ACCESS_EXCLUSIVE);
        CompletableFuture<LockTable.Answer> answer = awaitBehindReader(wanted);

        Member third = cluster.addCoordinator();
        LockGrant lateReader = third.grant(3, TABLE, ACCESS_SHARE);
        assertThat(third.locks.acquire(lateReader, null)).isEqualTo(LockTable.Answer.GRANTED);
        releaseAllBut(wanted);
        awaitQueued(wanted, third, answer);

        third.locks.release(List.of(lateReader));
        assertThat(answer.join()).isEqualTo(LockTable.Answer.GRANTED_AFTER_WAITING);
        assertThat(third.tryLock(3, TABLE, ACCESS_SHARE)).isFalse();
    }

    @Test
    void aWaiterWhoseLeaseEndsFailsAndIsNotMerelyRefused() {
        CompletableFuture<LockTable.Answer> answer =
                awaitBehindReader(first.grant(1, TABLE, ACCESS_EXCLUSIVE));

        first.standsStill = true;
        clock.pass(10);
        assertThatThrownBy(answer::join)
                .cause()
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error -> assertThat(error.state()).isEqualTo(SqlState.ADMIN_SHUTDOWN));
    }

    @Test
    void aWaiterWhoseRequestIsDroppedAsksAgain() {
        LockGrant wanted = first.grant(1, TABLE, ACCESS_EXCLUSIVE);
        CompletableFuture<LockTable.Answer> answer = awaitBehindReader(wanted);

        second.locks.local().release(wanted);
        awaitQueued(wanted, second, answer);
        releaseAllBut(wanted);
        assertThat(answer.join()).isEqualTo(LockTable.Answer.GRANTED_AFTER_WAITING);
    }

    private CompletableFuture<LockTable.Answer> awaitBehindReader(LockGrant wanted) {
        assertThat(second.tryLock(2, TABLE, ACCESS_SHARE)).isTrue();
        LockWaits.Waiter waiter = new LockWaits.Waiter(1, 0, new Cancellation());
        CompletableFuture<LockTable.Answer> answer =
                CompletableFuture.supplyAsync(
                        () -> first.locks.acquire(wanted, waiter), Thread::startVirtualThread);
        awaitQueued(wanted, second, answer);
        return answer;
    }

    private void releaseAllBut(LockGrant wanted) {
        second.locks.release(Lists.except(second.locks.local().grants(), List.of(wanted)));
    }

    private static void awaitQueued(LockGrant grant, Member at, CompletableFuture<?> answer) {
        while (!at.locks.local().grants().contains(grant) && !answer.isDone()) {
            Thread.onSpinWait();
        }
        assertThat(answer).isNotDone();
    }
}

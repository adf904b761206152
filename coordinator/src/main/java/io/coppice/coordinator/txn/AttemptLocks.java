package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.Duration;

/// Takes the table and advisory locks of one attempt at a statement, and restarts the statement if
/// what it has locked may have changed since it read the catalog.
final class AttemptLocks {
    private final StatementAttempt attempt;
    private final Transactions node;
    private final ClientSession session;
    private final ClientTransaction transaction;
    private final LockWaits.Timeouts timeouts;
    private final AdvisoryHolds advisoryHolds;
    private final long lockClock;

    AttemptLocks(
            StatementAttempt attempt,
            Transactions node,
            ClientSession session,
            ClientTransaction transaction,
            LockWaits.Timeouts timeouts,
            AdvisoryHolds advisoryHolds,
            long lockClock) {
        this.attempt = attempt;
        this.node = node;
        this.session = session;
        this.transaction = transaction;
        this.timeouts = timeouts;
        this.advisoryHolds = advisoryHolds;
        this.lockClock = lockClock;
    }

    void lock(long oid, TableLock mode, boolean nowait) {
        lockOnly(oid, mode, nowait);
        if (attempt.catalog().find(oid).orElse(null) instanceof Table table
                && table.partitioning() != null) {
            boolean ofDdl = mode.compareTo(TableLock.ROW_EXCLUSIVE) > 0;
            for (Partitioning.Partition partition : table.partitioning().partitions()) {
                if (ofDdl || !partition.detaching()) {
                    lock(partition.table(), mode, nowait);
                }
            }
        }
    }

    void lockOnly(long oid, TableLock mode, boolean nowait) {
        boolean unseenByOthers = oid > 0 && attempt.committed().find(oid).isEmpty();
        if (!unseenByOthers
                && !(yieldToMoves(oid, mode, nowait)
                        && lock(LockGrant.Key.of(oid), mode, nowait))) {
            throw SqlError.of(
                    SqlState.LOCK_NOT_AVAILABLE,
                    "could not obtain lock on relation \"%s\"",
                    attempt.catalog().findRelation(oid).orElseThrow().name());
        }
    }

    /// These come before a table's own lock, so that whoever waits for a move holds up nobody else.
    private boolean yieldToMoves(long oid, TableLock mode, boolean nowait) {
        if (mode == TableLock.ACCESS_SHARE
                || !(attempt.committed().find(oid).orElse(null) instanceof Table table)) {
            return true;
        }
        if (mode.compareTo(TableLock.ROW_EXCLUSIVE) > 0) {
            return lockPlacement(table, nowait);
        }
        return table.distribution() instanceof Distribution.Undistributed
                || lock(LockGrant.Key.writersOf(table), TableLock.ROW_SHARE, false);
    }

    boolean lockPlacement(Table table, boolean nowait) {
        return lock(LockGrant.Key.placement(ServingGroups.OID), TableLock.ROW_SHARE, nowait)
                && (!(table.distribution() instanceof Distribution.Hashed hashed)
                        || lock(
                                LockGrant.Key.placement(hashed.colocation()),
                                TableLock.ROW_SHARE,
                                nowait));
    }

    /// Returns false if it is taken and `nowait` is set.
    boolean lock(LockGrant.Key key, TableLock mode, boolean nowait) {
        if (transaction.holds(key, mode)) {
            return true;
        }
        LockGrant grant = session.newGrant(key, mode);
        LockTable.Answer answer = node.locks().acquire(grant, nowait ? null : waiter(timeouts));
        if (answer == LockTable.Answer.REFUSED) {
            return false;
        }
        transaction.keep(grant);
        if (mayFollowAnother(key, answer)
                && (attempt.mayRestart()
                        || !node.cluster()
                                .catalog()
                                .find(key.value())
                                .equals(attempt.planned().find(key.value())))) {
            throw concurrentDdl();
        }
        return true;
    }

    /// Whether another session may have given up the lock since the statement began.
    private boolean mayFollowAnother(LockGrant.Key key, LockTable.Answer answer) {
        return answer == LockTable.Answer.GRANTED_AFTER_WAITING
                || node.locks().local().mayHaveChangedSince(key, lockClock);
    }

    /// Returns false if the lock was not to be had in time. Once it is, the statement starts again,
    /// since those who held it may have changed anything.
    boolean lockAndRestart(LockGrant.Key key, TableLock mode, Duration patience) {
        if (transaction.holds(key, mode)) {
            return true;
        }
        if (tryLock(key, mode, patience)) {
            throw concurrentDdl();
        }
        return false;
    }

    /// Returns false if the lock was not to be had in time.
    boolean tryLock(LockGrant.Key key, TableLock mode, Duration patience) {
        LockGrant grant = session.newGrant(key, mode);
        try {
            node.locks().acquire(grant, waiter(LockWaits.Timeouts.of(patience.toMillis())));
        } catch (SqlError e) {
            if (e.state() != SqlState.LOCK_NOT_AVAILABLE) {
                throw e;
            }
            return false;
        }
        transaction.keep(grant);
        return true;
    }

    static SqlError concurrentDdl() {
        return SqlError.of(
                SqlState.RESTART_STATEMENT, "could not serialize access due to concurrent DDL");
    }

    private LockWaits.Waiter waiter(LockWaits.Timeouts limits) {
        return new LockWaits.Waiter(transaction.id().session(), limits, attempt.cancellation());
    }

    boolean advisoryLock(
            TransactionSession.AdvisoryKey key, boolean shared, boolean forSession, boolean wait) {
        LockGrant grant = session.newAdvisoryGrant(key, shared);
        if (forSession && advisoryHolds.reuse(grant, session)) {
            return true;
        }
        LockTable.Answer answer = node.locks().acquire(grant, wait ? waiter(timeouts) : null);
        if (answer == LockTable.Answer.REFUSED) {
            return false;
        }
        if (forSession) {
            session.keep(grant);
            advisoryHolds.add(grant);
        } else {
            transaction.keep(grant);
        }
        // A function may have taken the lock to see the DDL of whoever held it.
        if (mayFollowAnother(grant.key(), answer) && !transaction.isolation().keepsSnapshot()) {
            attempt.adopt(node.catalog());
        }
        return true;
    }
}

package io.coppice.datanode.write;

import io.coppice.datanode.rows.DeleteBatch;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.RowQueues;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.plan.WriteAction.Waiting;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Locks some rows of a shard in turn, and perhaps removes them.
final class RowClaims {
    private final GroupAccess access;
    private final TableLayout layout;
    private final ShardWrites own;
    private final Shard shard;
    private final long[] ids;
    private final IntFunction<LockRequest> requests;
    private final LockResult[] results;
    private int done;
    private RowQueues.@Nullable Waiter waiter;
    private @Nullable KeyChanges keyChanges;

    RowClaims(
            GroupAccess access,
            TableLayout layout,
            ShardWrites own,
            long[] ids,
            int count,
            IntFunction<LockRequest> requests) {
        this.access = access;
        this.layout = layout;
        this.own = own;
        this.ids = ids;
        this.requests = requests;
        shard = own.shard();
        results = new LockResult[count];
    }

    LockResult[] results() {
        return results;
    }

    /// Goes on until it must wait. Call it while the shard is held exclusively.
    GroupAccess.@Nullable LockConflict proceed() {
        DeleteBatch deletes = new DeleteBatch(access.statement());
        try {
            for (; done < results.length; done++) {
                LockRequest request = requests.apply(done);
                OpenTransaction rival = own.rivalFor(ids[done], request.strength());
                GroupAccess.LockConflict conflict = conflictOver(ids[done], request, rival);
                if (conflict != null) {
                    return conflict;
                }
                leaveQueue();
                results[done] =
                        rival != null ? LockResult.SKIPPED : take(ids[done], request, deletes);
            }
            return null;
        } finally {
            deletes.apply();
        }
    }

    /// Lets those behind it in a queue move up.
    void giveUp() {
        if (waiter != null) {
            shard.change(this::leaveQueue);
        }
    }

    private void leaveQueue() {
        if (waiter != null) {
            shard.queues().leave(waiter);
            waiter = null;
        }
    }

    /// Those who must wait take turns, but for one that holds the row already, as the others may wait for it.
    private GroupAccess.@Nullable LockConflict conflictOver(
            long id, LockRequest request, @Nullable OpenTransaction rival) {
        if (rival != null
                && waiter == null
                && request.waiting() == Waiting.WAIT
                && !own.holds(id, RowLock.KEY_SHARE)) {
            waiter = shard.queues().join(id, own.transaction(), request.strength());
        }
        RowQueues.Waiter ahead = waiter == null ? null : shard.queues().ahead(waiter);
        if (ahead != null) {
            return new GroupAccess.LockConflict(ahead.transaction(), ahead.left());
        }
        return rival != null && mustWait(rival, request.waiting())
                ? new GroupAccess.LockConflict(rival)
                : null;
    }

    /// A lock must not seem to outlast a commit that has been acknowledged.
    private boolean mustWait(OpenTransaction rival, Waiting waiting) {
        return rival.mayBeAcknowledged()
                || switch (waiting) {
                    case WAIT -> true;
                    case SKIP_LOCKED -> false;
                    case NOWAIT ->
                            throw SqlError.of(
                                    SqlState.LOCK_NOT_AVAILABLE,
                                    "could not obtain lock on row in relation \"%s\"",
                                    layout.table().name());
                };
    }

    private LockResult take(long id, LockRequest request, DeleteBatch deletes) {
        int statement = access.statement();
        if (own.wasChangedBy(statement, id)) {
            return LockResult.SKIPPED;
        }
        if (own.wasChangedAfter(statement, id)) {
            throw SqlError.of(
                    SqlState.TRIGGERED_DATA_CHANGE_VIOLATION,
                    "tuple to be updated was already modified by an operation triggered by the current command");
        }
        if (wasLockedDuringScan(id, request)) {
            return LockResult.SKIPPED;
        }
        own.lock(statement, id, request.strength());
        Version mine = own.rows().current().liveBornBefore(id, statement);
        if (mine == null) {
            LockResult result =
                    own.deleted().contains(id) ? LockResult.SKIPPED : sinceSnapshot(id, request);
            if (result != LockResult.TAKEN) {
                return result;
            }
        }
        if (request.remove()) {
            own.noteChanged(statement, id);
            if (mine == null) {
                own.deleted().add(statement, id);
            } else {
                deletes.add(mine);
                if (access.recordsReads()) {
                    own.transaction().reads().noteOwnRowRemoved();
                }
            }
        }
        return LockResult.TAKEN;
    }

    /// Whether a transaction that has committed since the snapshot held the row. A scan that had come to it a
    /// moment sooner would have skipped it, and so a worker of a queue need not start again.
    private boolean wasLockedDuringScan(long id, LockRequest request) {
        for (OpenTransaction other : request.overlapping()) {
            ShardWrites writes =
                    other.commitsAfter(request.asOf()) ? other.findWrites(shard) : null;
            if (writes != null && writes.deleted().contains(id) && !access.handle().repeatable()) {
                return !own.holds(id, RowLock.KEY_SHARE)
                        && writes.holds(id, request.strength().weakestConflict());
            }
        }
        return false;
    }

    /// A row that a snapshot has seen is still as it was if the shard has had no commit since.
    private LockResult sinceSnapshot(long id, LockRequest request) {
        long asOf = request.asOf();
        if (asOf != LockRequest.NOW && shard.newestCommit() <= asOf) {
            return LockResult.TAKEN;
        }
        Version live = shard.rows().current().live(id);
        if (live != null && (live.born() <= asOf || wasRechecked(id) || isSameKey(live, request))) {
            return LockResult.TAKEN;
        }
        boolean mayHaveMoved = live == null && shard.newestDeparture() > asOf;
        if (asOf == LockRequest.NOW || access.handle().repeatable() || mayHaveMoved) {
            return LockResult.STALE;
        }
        // A worker of a queue does better to catch up with the others.
        if (request.waiting() == Waiting.SKIP_LOCKED) {
            return live == null ? LockResult.SKIPPED : LockResult.STALE;
        }
        // That lock does not keep the row as it is until the next attempt.
        if (request.strength() == RowLock.KEY_SHARE && live != null) {
            return LockResult.STALE;
        }
        own.rechecked().add(access.handle(), id);
        return LockResult.RECHECKED;
    }

    private boolean wasRechecked(long id) {
        RowIds rechecked = own.rechecked().of(access.handle());
        return rechecked != null && rechecked.containsAt(access.statement() - 1, id);
    }

    /// FOR KEY SHARE minds no other change.
    private boolean isSameKey(Version live, LockRequest request) {
        if (request.strength() != RowLock.KEY_SHARE) {
            return false;
        }
        if (keyChanges == null) {
            keyChanges = new KeyChanges(layout);
        }
        Version seen = shard.rows().current().visible(live.id(), request.asOf());
        return seen != null && !keyChanges.between(seen, live);
    }
}

package io.coppice.coordinator.txn;

import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.engine.error.SqlError;

/// The snapshot of one attempt at a statement. It may start as one that is borrowed from the
/// [CatalogLease], which is good for planning, and becomes the statement's own when rows need it.
final class StatementSnapshot implements AutoCloseable {
    private enum State {
        BORROWED,

        /// A shard's leader chooses the timestamp.
        DELEGATED,

        OWN
    }

    private final Transactions node;
    private volatile Snapshot snapshot;
    private volatile State state;

    private StatementSnapshot(Transactions node, Snapshot snapshot, State state) {
        this.node = node;
        this.snapshot = snapshot;
        this.state = state;
    }

    static StatementSnapshot of(Transactions node, Snapshot own) {
        return new StatementSnapshot(node, own, State.OWN);
    }

    static StatementSnapshot take(Transactions node, boolean mayBorrow) {
        Snapshot leased = mayBorrow ? node.catalogLease().borrow() : null;
        return leased != null
                ? new StatementSnapshot(node, leased, State.BORROWED)
                : of(node, node.cluster().takeSnapshot());
    }

    boolean isBorrowed() {
        return state == State.BORROWED;
    }

    /// Whatever it is now, borrowed or not.
    Snapshot current() {
        return snapshot;
    }

    /// One that sees every commit before the statement began.
    ///
    /// @throws SqlError to start the statement again, if that one has another catalog
    Snapshot own() {
        if (state != State.OWN) {
            takeOwn();
        }
        return snapshot;
    }

    private synchronized void takeOwn() {
        if (state != State.OWN) {
            Snapshot fresh = node.cluster().takeSnapshot();
            if (fresh.catalog().version() != snapshot.catalog().version()) {
                fresh.close(); // So that it fails again, should a caller pass over this error.
                throw AttemptLocks.concurrentDdl();
            }
            replaceWith(fresh);
        }
    }

    /// Moves on to the present.
    void renew() {
        replaceWith(node.cluster().takeSnapshot());
    }

    private synchronized void replaceWith(Snapshot fresh) {
        Snapshot old = snapshot;
        snapshot = fresh;
        state = State.OWN;
        old.close();
    }

    /// Says that the statement's one read chooses its timestamp.
    void delegate() {
        state = State.DELEGATED;
    }

    /// Call after that read has begun, and before its rows are shown. A timestamp goes with the
    /// catalog that was the newest when it was given.
    ///
    /// @throws SqlError to start the statement again, if the catalog may have changed before that
    void confirm() {
        if (state == State.DELEGATED) {
            if (node.catalog().version() != snapshot.catalog().version()) {
                throw AttemptLocks.concurrentDdl();
            }
            state = State.BORROWED;
        }
    }

    @Override
    public void close() {
        snapshot.close();
    }
}

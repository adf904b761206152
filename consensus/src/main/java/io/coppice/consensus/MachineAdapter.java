package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Presents a [Machine] to Ratis, and follows who leads.
final class MachineAdapter<C> extends BaseStateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(MachineAdapter.class);
    private static final CompletableFuture<Message> APPLIED =
            CompletableFuture.completedFuture(Message.EMPTY);

    private final Machine<C> machine;
    private final SnapshotStore snapshots = new SnapshotStore();
    private final AtomicLong bytesSinceSnapshot = new AtomicLong();
    private volatile @Nullable Lease lease;
    private volatile @Nullable Throwable failure;

    MachineAdapter(Machine<C> machine) {
        this.machine = machine;
    }

    Machine<C> machine() {
        return machine;
    }

    /// The current term's lease, if this replica leads and has applied its whole log.
    @Nullable Lease lease() {
        return failure == null ? lease : null;
    }

    @Nullable Throwable failure() {
        return failure;
    }

    long bytesSinceSnapshot() {
        return bytesSinceSnapshot.get();
    }

    RaftServer.Division division() {
        try {
            return getServer().join().getDivision(getGroupId());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage)
            throws IOException {
        super.initialize(server, group, storage);
        getLifeCycle()
                .startAndTransition(
                        () -> {
                            snapshots.init(storage);
                            try {
                                catchUpWithSnapshot();
                            } catch (IOException | RuntimeException e) {
                                failure = e; // The node's other groups must still start.
                                LOG.error(
                                        "Replica {} cannot read its snapshot: {}",
                                        group,
                                        e.getMessage());
                            }
                        },
                        IOException.class);
    }

    @Override
    public void pause() {
        try {
            snapshots.syncIncoming();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    @Override
    public void reinitialize() throws IOException {
        getLifeCycle()
                .startAndTransition(
                        () -> {
                            snapshots.syncIncoming();
                            snapshots.reload();
                            catchUpWithSnapshot();
                        },
                        IOException.class);
    }

    private void catchUpWithSnapshot() throws IOException {
        SnapshotInfo snapshot = snapshots.getLatestSnapshot();
        if (snapshot != null) {
            if (machine.appliedIndex() < snapshot.getIndex()) {
                machine.restore(snapshots.folderOf(snapshot.getTermIndex()));
            }
            setLastAppliedTermIndex(snapshot.getTermIndex());
        }
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext context) {
        Throwable stopped = failure;
        if (stopped != null) {
            return CompletableFuture.failedFuture(stopped);
        }
        LogEntryProto entry = context.getLogEntry();
        RaftClientRequest request = context.getClientRequest();
        Proposal proposal =
                request != null && request.getMessage() instanceof Proposal own ? own : null;
        try {
            Object result = apply(entry, proposal);
            updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
            if (proposal != null) {
                answer(proposal, entry.getTerm(), result);
            }
            return APPLIED;
        } catch (RuntimeException | Error e) {
            stop(e);
            return CompletableFuture.failedFuture(e);
        }
    }

    @SuppressWarnings("unchecked") // Only Replica<C> makes proposals for this adapter.
    private Object apply(LogEntryProto entry, @Nullable Proposal proposal) {
        ByteString content = entry.getStateMachineLogEntry().getLogData();
        bytesSinceSnapshot.addAndGet(entry.getSerializedSize());
        if (content.isEmpty() || entry.getIndex() <= machine.appliedIndex()) {
            return true;
        }
        C command =
                proposal == null
                        ? machine.decode(content.toByteArray())
                        : (C) requireNonNull(proposal.command());
        return machine.apply(new Machine.Position(entry.getTerm(), entry.getIndex()), command);
    }

    private void answer(Proposal proposal, long term, Object result) {
        Lease current = lease;
        if (current != null) {
            current.extend(proposal.submittedNanos(), term);
        }
        proposal.result().complete(result);
    }

    /// Ratis would only log the failure and apply the next entry to a state that lacks this one.
    private synchronized void stop(Throwable cause) {
        if (failure == null) {
            failure = cause;
            LOG.error("Replica {} cannot go on with its log and has stopped", getGroupId(), cause);
            machine.leadershipLost();
            Thread.startVirtualThread(() -> division().close());
        }
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        stop(cause);
    }

    @Override
    public long takeSnapshot() throws IOException {
        if (failure != null) {
            throw new IOException("the replica has stopped", failure);
        }
        TermIndex position = getLastAppliedTermIndex();
        if (position.getIndex() >= 0) {
            try {
                snapshots.take(position, machine);
            } catch (UncheckedIOException e) {
                throw e.getCause(); // Ratis stops a replica on any other kind.
            }
            bytesSinceSnapshot.set(0);
        }
        return position.getIndex();
    }

    @Override
    public void notifyLeaderReady() {
        RaftServer.Division division = division();
        boolean alone = division.getRaftConf().getAllPeers().size() == 1;
        lease = new Lease(division.getInfo().getCurrentTerm(), alone, System::nanoTime);
    }

    @Override
    public void notifyNotLeader(Collection<TransactionContext> pending) {
        lease = null;
        machine.leadershipLost();
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return snapshots;
    }

    long snapshotIndex() {
        SnapshotInfo latest = snapshots.getLatestSnapshot();
        return latest == null ? -1 : latest.getIndex();
    }
}

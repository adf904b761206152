package io.coppice.consensus;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftConfiguration;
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
    private final LogFolder folder;
    private final SnapshotStore snapshots;
    private final BooleanSupplier isOnlyCopy;
    private final LocalLog local;

    /// Commits to the local log share it. Replay, a checkpoint and closing have it alone.
    private final ReentrantReadWriteLock localLock = new ReentrantReadWriteLock();

    private boolean released;
    private final AtomicLong bytesSinceSnapshot = new AtomicLong();
    private volatile @Nullable Lease lease;
    private volatile @Nullable Throwable failure;

    /// The last applied entry that names the voters.
    private volatile @Nullable LogEntryProto voters;

    private volatile @Nullable RaftConfiguration lastAlone;

    /// @param isOnlyCopy see [ConsensusServer.Options]
    MachineAdapter(
            Machine<C> machine,
            LogFolder folder,
            @Nullable SharedLog shared,
            BooleanSupplier isOnlyCopy) {
        this.machine = machine;
        this.folder = folder;
        this.isOnlyCopy = isOnlyCopy;
        snapshots = folder.snapshots();
        local = new LocalLog(folder.local(), shared);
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

    /// Whether no other replica can lead. It is asked at each read, so the count of the voters is kept.
    @SuppressWarnings("ReferenceEquality") // Each configuration is an object of its own.
    boolean isAlone(RaftConfiguration current) {
        if (current != lastAlone && current.getAllPeers().size() <= 1) {
            lastAlone = current;
        }
        return current == lastAlone && isOnlyCopy.getAsBoolean();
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
                            folder.open();
                            try {
                                folder.requireSnapshot();
                                catchUpWithSnapshot();
                                voters = folder.voters();
                                local.recover(snapshots.localEntries());
                            } catch (IOException | RuntimeException e) {
                                failure = e; // The node's other groups must still start.
                                LOG.error(
                                        "Replica {} cannot read its snapshot or its log: {}",
                                        group,
                                        e.getMessage());
                            }
                        },
                        IOException.class);
    }

    @Override
    public void pause() {
        try {
            if (PeerService.TRANSFER.isBound()) {
                snapshots.keepArrived(PeerService.TRANSFER.get());
            }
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
                            snapshots.adoptInstalled();
                            catchUpWithSnapshot();
                            voters = snapshots.voters();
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
        try {
            replayLocalBefore(entry.getTerm());
            folder.noteApplied(entry.getIndex());
            bytesSinceSnapshot.addAndGet(entry.getSerializedSize());
            if (request != null && request.getMessage() instanceof ProposedEntry own) {
                applyAndAnswer(entry, own);
            } else {
                decodeAndApply(entry);
            }
            return APPLIED;
        } catch (IOException | RuntimeException | Error e) {
            stop(e);
            return CompletableFuture.failedFuture(e);
        }
    }

    private void decodeAndApply(LogEntryProto entry) {
        if (entry.getIndex() > machine.appliedIndex()) {
            decodeAndApply(
                    new Machine.Position(entry.getTerm(), entry.getIndex()),
                    entry.getStateMachineLogEntry().getLogData());
        }
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    }

    private void decodeAndApply(Machine.Position position, ByteString content) {
        for (byte[] command : EntryFormat.unpack(content)) {
            machine.apply(position, machine.decode(command));
        }
    }

    private void applyAndAnswer(LogEntryProto entry, ProposedEntry own) {
        List<Object> results = apply(new Machine.Position(entry.getTerm(), entry.getIndex()), own);
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        Lease current = lease;
        if (current != null) {
            current.extend(own.submittedNanos(), entry.getTerm());
        }
        own.answer(results);
    }

    @SuppressWarnings("unchecked") // Only Replica<C> makes proposals for this adapter.
    private List<Object> apply(Machine.Position position, ProposedEntry own) {
        List<Object> results = new ArrayList<>();
        for (Proposal proposal : own.proposals()) {
            C command = (C) proposal.command();
            results.add(command == null ? true : machine.apply(position, command));
        }
        return results;
    }

    /// Returns once an entry has been logged, applied and answered, or has failed. See [LocalLog].
    void commitLocally(ProposedEntry own, Durability durability) {
        localLock.readLock().lock();
        try {
            Lease current = lease();
            if (current != null && !released) {
                local.commit(
                        current.term(),
                        own.content(),
                        durability,
                        () -> applyLocally(current.term(), own));
            }
        } catch (IOException | RuntimeException | Error e) {
            stop(e);
        } finally {
            localLock.readLock().unlock();
        }
    }

    private void applyLocally(long term, ProposedEntry own) {
        try {
            if (failure == null) {
                bytesSinceSnapshot.addAndGet(own.content().size());
                own.answer(apply(localPosition(term), own));
            }
        } catch (RuntimeException | Error e) {
            stop(e);
        }
    }

    private Machine.Position localPosition(long term) {
        return new Machine.Position(term, getLastAppliedTermIndex().getIndex());
    }

    private void replayLocalBefore(long term) {
        localLock.writeLock().lock();
        try {
            for (SharedLogFiles.Entry entry; (entry = local.takeRecoveredBefore(term)) != null; ) {
                bytesSinceSnapshot.addAndGet(entry.content().size());
                decodeAndApply(localPosition(entry.term()), entry.content());
            }
        } finally {
            localLock.writeLock().unlock();
        }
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

    /// Ratis calls it for each applied entry that is not a command.
    @Override
    public void notifyTermIndexUpdated(long term, long index) {
        try {
            replayLocalBefore(term);
            LogEntryProto entry = division().getRaftLog().get(index);
            if (entry != null && entry.hasConfigurationEntry()) {
                voters = entry;
            }
            super.notifyTermIndexUpdated(term, index);
        } catch (IOException | RuntimeException | Error e) {
            stop(e);
        }
    }

    /// Ratis calls it, and waits, before it syncs entries and counts them as stored.
    @Override
    public CompletableFuture<Void> flush(long index) {
        try {
            folder.syncLogName();
            return CompletableFuture.completedFuture(null);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /// Ratis calls it before this replica leads or follows in a new term.
    @Override
    public void notifyLeaderChanged(RaftGroupMemberId member, RaftPeerId leader) {
        try {
            folder.syncVote();
        } catch (IOException e) {
            stop(e);
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void notifyLogFailed(Throwable cause, LogEntryProto entry) {
        stop(cause);
    }

    @Override
    public long takeSnapshot() throws IOException {
        localLock.writeLock().lock();
        try {
            if (failure != null) {
                throw new IOException("the replica has stopped", failure);
            }
            TermIndex position = getLastAppliedTermIndex();
            if (position.getIndex() >= 0
                    && snapshots.take(position, machine, voters, local.applied())) {
                bytesSinceSnapshot.set(0);
                local.purge();
            }
            return position.getIndex();
        } catch (UncheckedIOException e) {
            throw e.getCause(); // Ratis stops a replica on any other kind.
        } finally {
            localLock.writeLock().unlock();
        }
    }

    @Override
    public void notifyLeaderReady() {
        RaftServer.Division division = division();
        try {
            replayLocalBefore(division.getInfo().getCurrentTerm());
        } catch (RuntimeException | Error e) {
            stop(e);
        }
        boolean alone = isAlone(division.getRaftConf());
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
        return snapshots.index();
    }

    /// Call once Ratis has stopped.
    void release() throws IOException {
        localLock.writeLock().lock();
        try {
            released = true;
            machine.close();
            snapshots.close();
            folder.close();
        } finally {
            localLock.writeLock().unlock();
        }
    }
}

package io.coppice.datanode.group;

import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.DiskReserve;
import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.recovery.CommitRecovery;
import io.coppice.cluster.replica.ReplicaService;
import io.coppice.consensus.Durability;
import io.coppice.consensus.NotLeader;
import io.coppice.consensus.Replica;
import io.coppice.datanode.maintenance.Backlog;
import io.coppice.datanode.maintenance.Maintenance;
import io.coppice.datanode.maintenance.Scrubber;
import io.coppice.datanode.rows.NodeIndexes;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.GroupChanges;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.validate.ReadValidator;
import io.coppice.engine.error.SqlError;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This node's replica of a group. While it leads, it takes part in transactions.
public final class ReplicaGroup implements GroupAccess.Host, ReplicaService {
    /// How long new transactions are kept waiting for the open ones to end, before a handover.
    private static final Duration TIME_TO_QUIETEN = Duration.ofMillis(400);

    /// See [Maintenance#makeRoomInGroup]. Commits give way first, so a leader seldom stops applying.
    private static final int PATIENCE_OF_COMMITS = 2;

    private static final int PATIENCE_OF_LOG = 4;

    private static final Logger LOG = LoggerFactory.getLogger(ReplicaGroup.class);

    private final GroupMachine machine;
    private final GroupState state;
    private final Replica<GroupCommand> log;
    private final ClusterClient cluster;
    private final LockWaits waits;
    private final DiskReserve disk;
    private final SegmentStager staging;
    private final Maintenance maintenance;
    private final Scrubber scrub;
    private final PeriodicTask recovery;
    private final Object admission = new Object();
    private boolean handingOver;
    private volatile long termOfLatestCommit;

    ReplicaGroup(
            Replica<GroupCommand> log,
            ClusterClient cluster,
            LockWaits waits,
            NodeIndexes indexes) {
        this.log = log;
        this.cluster = cluster;
        this.waits = waits;
        disk = indexes.disk();
        machine = (GroupMachine) log.machine();
        state = machine.state();
        staging =
                new SegmentStager(
                        machine,
                        log,
                        () ->
                                cluster.topology().members(state.group()).size() == 1
                                        && log.membership().voters().size() == 1);
        maintenance = new Maintenance(state, indexes, machine.files()::live, log::snapshotSoon);
        machine.setBeforeApplying(this::keepUp);
        scrub = new Scrubber(state);
        CommitRecovery rounds = new CommitRecovery(new Unfinished(), cluster);
        recovery =
                PeriodicTask.every(
                        Duration.ofMillis(250),
                        "group-recovery",
                        () -> {
                            staging.discardLeftovers();
                            if (log.seemsToLead()) {
                                log.serve();
                                rounds.run();
                            }
                        });
    }

    /// No commit waits for a follower's buffers, so one that flushes slowly lets its log wait on disk.
    private void keepUp() {
        try {
            maintenance.makeRoomInGroup(PATIENCE_OF_LOG);
        } catch (SqlError | UncheckedIOException e) {
            LOG.debug("The buffers of group {} could not be flushed", state.group(), e);
        }
    }

    @Override
    public GroupState state() {
        return state;
    }

    @Override
    public long serve() {
        try {
            return log.serve();
        } catch (NotLeader e) {
            throw LeadershipErrors.errorFor(e);
        }
    }

    /// A new leader may have its rows from a checkpoint, so it asks the catalog once.
    @Override
    public long latestCommit() {
        long term = serve();
        if (termOfLatestCommit != term) {
            state.raiseLatestCommit(cluster.now().timestamp());
            termOfLatestCommit = term;
        }
        return state.latestCommit();
    }

    @Override
    public SegmentFolder scratch() {
        disk.requireRoom();
        return machine.files().scratch();
    }

    @Override
    public LockWaits waits() {
        return waits;
    }

    @Override
    public void requireDecider(TransactionId transaction) {
        machine.prepared().stream()
                .filter(participants -> participants.transaction().equals(transaction))
                .forEach(participants -> cluster.requireLeader(participants.decider()));
    }

    public Maintenance maintenance() {
        return maintenance;
    }

    public Backlog backlog() {
        return Backlog.of(state, log.laggingEntries());
    }

    public void join(TransactionId transaction) {
        long term = serve();
        synchronized (admission) {
            if (handingOver) {
                throw LeadershipErrors.notLeading(state.group());
            }
            state.join(transaction, term);
        }
    }

    /// Sends a transaction's segments ahead, so that its commit is quick.
    public void stage(TransactionId id) {
        disk.requireRoom();
        staging.stage(state.require(id, serve()));
    }

    /// Commits a transaction that has joined no other group.
    ///
    /// @param lease see [ClusterClient#commitTimestamp]
    public void commitAlone(TransactionId id, long lease) {
        commitAlone(id, lease, null);
    }

    public void commitValidated(CommitMessages.CommitValidated request) {
        commitAlone(request.check().transaction(), request.lease(), request);
    }

    private void commitAlone(
            TransactionId id, long lease, CommitMessages.@Nullable CommitValidated validated) {
        OpenTransaction transaction = state.require(id, serve());
        try {
            GroupChanges changes = markCommitting(transaction, false);
            if (changes.isEmpty()) {
                if (validated != null && transaction.reads().hasLookedPastSnapshot()) {
                    validate(validated, cluster.now().timestamp());
                }
            } else {
                long timestamp = cluster.commitTimestamp(id.coordinator(), lease);
                transaction.commitsAloneAt(timestamp);
                if (validated != null) {
                    validate(validated, timestamp);
                }
                submit(
                        transaction,
                        changes,
                        new GroupCommand.Committed(transaction.term(), id, timestamp, changes));
            }
        } finally {
            state.endOpen(id);
        }
    }

    private void validate(CommitMessages.CommitValidated request, long timestamp) {
        try {
            new ReadValidator(this, request.check(), timestamp).run();
            request.readers()
                    .forEach(
                            (group, leader) ->
                                    cluster.transport()
                                            .call(
                                                    leader,
                                                    new CommitMessages.Validate(
                                                            group, request.check(), timestamp)));
        } catch (SqlError e) {
            // Nothing has been logged, so the outcome is not in doubt.
            throw ClusterClient.wasNotCarriedOut(e) || ClusterClient.mayHaveBeenCarriedOut(e)
                    ? OpenTransaction.lost()
                    : e;
        }
    }

    /// See [CommitMessages.Fence].
    public void fence(TransactionId id) {
        state.abandon(id);
        OpenTransaction committing = state.findOpen(id);
        if (committing != null) {
            committing.ended().join();
        }
        serve();
    }

    public void prepare(CommitParticipants participants) {
        OpenTransaction transaction = state.require(participants.transaction(), serve());
        try {
            GroupChanges changes = markCommitting(transaction, true);
            submit(
                    transaction,
                    changes,
                    new GroupCommand.Prepared(transaction.term(), participants, changes));
        } finally {
            state.endOpen(participants.transaction());
        }
    }

    public Outcome decide(Decision proposal) {
        return (Outcome) log.submit(new GroupCommand.Decided(proposal));
    }

    public void finish(CommitMessages.Finish request) {
        GroupCommand command = new GroupCommand.Finished(request.decisions());
        Durability durability = request.durable() ? Durability.IMMEDIATE : Durability.WITH_NEXT;
        log.await(log.submitEncoded(command, machine.encode(command), durability));
    }

    /// All that takes time comes before the mark, so that readers do not wait for it.
    private GroupChanges markCommitting(OpenTransaction transaction, boolean withLocks) {
        GroupChanges changes = state.changesOf(transaction, withLocks);
        if (changes.addsRows()) {
            disk.requireRoom();
            transaction.writes().forEach(writes -> maintenance.makeRoom(writes.shard()));
            maintenance.makeRoomInGroup(PATIENCE_OF_COMMITS);
        }
        if (!changes.segments().isEmpty()) {
            staging.stage(transaction);
        }
        state.markCommitting(transaction);
        return changes;
    }

    private void submit(
            OpenTransaction transaction, GroupChanges changes, GroupCommand.Fenced command) {
        byte[] encoded = machine.encode(command);
        Object accepted;
        if (encoded.length <= SegmentStager.PIECE_BYTES) {
            accepted = log.await(log.submitEncoded(command, encoded, durabilityOf(command)));
        } else {
            long file = staging.stage(transaction, encoded);
            accepted = log.submit(new GroupCommand.Oversized(command.term(), file));
            staging.claimed(transaction.id(), List.of(file));
        }
        if (!(Boolean) accepted) {
            throw OpenTransaction.lost();
        }
        staging.claimed(transaction.id(), changes.segments());
    }

    /// A prepare counts only with the decision, so it needs no sync of its own if that follows it in the same log.
    private Durability durabilityOf(GroupCommand command) {
        return command instanceof GroupCommand.Prepared prepared
                        && log.sharesLogWith(prepared.participants().decider())
                ? Durability.WITH_NEXT
                : Durability.IMMEDIATE;
    }

    @Override
    public boolean isDamaged() {
        return scrub.hasFoundDamage();
    }

    @Override
    public List<String> verify() {
        return scrub.verify();
    }

    @Override
    public boolean canBeFollowed() {
        return staging.isAllInLog();
    }

    @Override
    public boolean whenQuiet(BooleanSupplier action) {
        setHandingOver(true);
        try {
            Scheduler clock = cluster.scheduler();
            long deadline = clock.after(TIME_TO_QUIETEN);
            do {
                clock.sleep(Duration.ofMillis(5));
            } while (!state.open().isEmpty() && !clock.hasPassed(deadline));
            return state.open().isEmpty() && action.getAsBoolean();
        } finally {
            setHandingOver(false);
        }
    }

    private void setHandingOver(boolean value) {
        synchronized (admission) {
            handingOver = value;
        }
    }

    @Override
    public void close() {
        recovery.stop();
        scrub.close();
        maintenance.close();
    }

    private final class Unfinished implements CommitRecovery.Participant {
        @Override
        public int group() {
            return state.group();
        }

        @Override
        public Collection<TransactionId> open() {
            return state.open().stream().map(OpenTransaction::id).toList();
        }

        @Override
        public Collection<CommitParticipants> prepared() {
            return machine.prepared();
        }

        @Override
        public Collection<Decision> decisions() {
            return machine.decisions().stream()
                    .filter(decision -> state.findOpen(decision.transaction()) == null)
                    .toList();
        }

        @Override
        public void abandon(TransactionId transaction) {
            state.abandon(transaction);
        }

        @Override
        public void forget(List<TransactionId> transactions) {
            log.submit(new GroupCommand.Forgotten(transactions));
        }
    }
}

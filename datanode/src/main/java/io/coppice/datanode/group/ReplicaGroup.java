package io.coppice.datanode.group;

import io.coppice.catalog.client.Chore;
import io.coppice.catalog.client.ClusterClient;
import io.coppice.catalog.client.Leadership;
import io.coppice.catalog.commit.Ballot;
import io.coppice.catalog.commit.Decision;
import io.coppice.catalog.commit.Outcome;
import io.coppice.catalog.commit.TransactionId;
import io.coppice.catalog.lock.Waits;
import io.coppice.catalog.recovery.Recovery;
import io.coppice.consensus.NotLeader;
import io.coppice.consensus.Replica;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.shard.Changes;
import io.coppice.datanode.shard.GroupState;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.Visit;
import io.coppice.datanode.upkeep.Backlog;
import io.coppice.datanode.upkeep.Upkeep;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/// This node's replica of a group. While it leads, it takes part in transactions.
public final class ReplicaGroup implements Visit.Host, AutoCloseable {
    private static final int PIECE_BYTES = 1 << 20;

    private final GroupMachine machine;
    private final GroupState state;
    private final Replica<GroupCommand> log;
    private final boolean alone;
    private final ClusterClient cluster;
    private final Waits waits;
    private final Upkeep upkeep;
    private final Chore recovery;

    ReplicaGroup(
            GroupMachine machine,
            Replica<GroupCommand> log,
            boolean alone,
            ClusterClient cluster,
            Waits waits) {
        this.machine = machine;
        this.log = log;
        this.alone = alone;
        this.cluster = cluster;
        this.waits = waits;
        state = machine.state();
        upkeep = new Upkeep(state, machine.files()::live, log::snapshotSoon);
        Recovery rounds = new Recovery(new Unfinished(), cluster, System::nanoTime);
        recovery =
                Chore.every(
                        Duration.ofMillis(250),
                        "group-recovery",
                        () -> {
                            log.serve();
                            rounds.run();
                        });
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
            throw Leadership.errorFor(e);
        }
    }

    @Override
    public SegmentFolder scratch() {
        return machine.files().scratch();
    }

    @Override
    public Waits waits() {
        return waits;
    }

    public Upkeep upkeep() {
        return upkeep;
    }

    public Backlog backlog() {
        return Backlog.of(state, log.laggingEntries());
    }

    /// Commits a transaction that has joined no other group.
    public void commitAlone(TransactionId id) {
        OpenTransaction transaction = state.require(id, serve());
        try {
            Changes changes = state.changesOf(transaction, false);
            if (!changes.isEmpty()) {
                stage(transaction, changes);
                state.markCommitting(transaction);
                submit(
                        new GroupCommand.Committed(
                                transaction.term(), id, cluster.now().timestamp(), changes));
            }
        } finally {
            state.endOpen(id);
        }
    }

    public void prepare(Ballot ballot) {
        OpenTransaction transaction = state.require(ballot.transaction(), serve());
        try {
            Changes changes = state.changesOf(transaction, true);
            stage(transaction, changes);
            state.markCommitting(transaction);
            submit(new GroupCommand.Prepared(transaction.term(), ballot, changes));
        } finally {
            state.endOpen(ballot.transaction());
        }
    }

    public Outcome decide(Decision proposal) {
        return (Outcome) log.submit(new GroupCommand.Decided(proposal));
    }

    public void finish(List<Decision> decisions) {
        log.submit(new GroupCommand.Finished(decisions));
    }

    /// Gets a transaction's segments to every replica. It comes before the mark, so that readers do
    /// not wait for it. In a group of one, the synced file is its own log.
    private void stage(OpenTransaction transaction, Changes changes) {
        transaction.writes().forEach(writes -> upkeep.makeRoom(writes.shard()));
        List<Long> names = changes.segments();
        if (names.isEmpty()) {
            return;
        }
        List<SegmentFile> segments =
                transaction.writes().stream()
                        .flatMap(writes -> writes.rows().current().runs().stream())
                        .map(Run::file)
                        .filter(file -> names.contains(file.name()))
                        .toList();
        try {
            machine.files().offer(transaction.term(), segments, alone);
            for (SegmentFile segment : alone ? List.<SegmentFile>of() : segments) {
                try (InputStream content = Files.newInputStream(segment.segment().path())) {
                    sendInPieces(transaction.term(), segment.name(), content);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void sendInPieces(long term, long file, InputStream content) throws IOException {
        List<CompletableFuture<Object>> sent = new ArrayList<>();
        try {
            for (byte[] bytes = content.readNBytes(PIECE_BYTES);
                    bytes.length > 0;
                    bytes = content.readNBytes(PIECE_BYTES)) {
                sent.add(
                        log.submitAsync(
                                new GroupCommand.Piece(
                                        term, file, (long) sent.size() * PIECE_BYTES, bytes)));
            }
            sent.forEach(piece -> requireAccepted(log.await(piece)));
        } catch (NotLeader _) {
            throw OpenTransaction.lost();
        }
    }

    private void submit(GroupCommand.Fenced command) {
        byte[] encoded = machine.encode(command);
        if (encoded.length <= PIECE_BYTES) {
            requireAccepted(log.await(log.submitEncoded(command, encoded)));
            return;
        }
        long file = SegmentFolder.newName();
        try {
            sendInPieces(command.term(), file, new ByteArrayInputStream(encoded));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requireAccepted(log.submit(new GroupCommand.Oversized(command.term(), file)));
    }

    private static void requireAccepted(Object answer) {
        if (!(Boolean) answer) {
            throw OpenTransaction.lost();
        }
    }

    @Override
    public void close() {
        recovery.close();
        upkeep.close();
    }

    private final class Unfinished implements Recovery.Participant {
        @Override
        public int group() {
            return state.group();
        }

        @Override
        public Collection<TransactionId> open() {
            return state.open().stream().map(OpenTransaction::id).toList();
        }

        @Override
        public Collection<Ballot> prepared() {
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

package io.coppice.datanode.group;

import io.coppice.cluster.commit.TransactionId;
import io.coppice.consensus.NotLeader;
import io.coppice.consensus.Replica;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.error.SqlError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/// Gets open transactions' segments to every replica, ahead of the entry that commits them.
///
/// In a group of one, the synced file is its own log. Otherwise it travels through the log in pieces.
final class SegmentStager {
    static final int PIECE_BYTES = 1 << 20;

    /// The files that one transaction has sent, and that no entry has claimed yet.
    private static final class Staged {
        final long term;
        final boolean outsideLog;
        final Set<Long> files = new HashSet<>();
        final ReentrantLock busy = new ReentrantLock();

        Staged(long term, boolean outsideLog) {
            this.term = term;
            this.outsideLog = outsideLog;
        }
    }

    private final GroupMachine machine;
    private final Replica<GroupCommand> log;
    private final BooleanSupplier staysAlone;
    private final Map<TransactionId, Staged> staged = new ConcurrentHashMap<>();

    /// @param staysAlone whether the group has one holder, and no other is on its way
    SegmentStager(GroupMachine machine, Replica<GroupCommand> log, BooleanSupplier staysAlone) {
        this.machine = machine;
        this.log = log;
        this.staysAlone = staysAlone;
    }

    /// Whether no entry is still to come that names a file which the log lacks.
    synchronized boolean isAllInLog() {
        return !staysAlone.getAsBoolean()
                && staged.values().stream().noneMatch(files -> files.outsideLog);
    }

    private synchronized Staged of(OpenTransaction transaction) {
        return staged.computeIfAbsent(
                transaction.id(), _ -> new Staged(transaction.term(), staysAlone.getAsBoolean()));
    }

    /// Sends those of a transaction's segments that have not gone yet.
    void stage(OpenTransaction transaction) {
        for (ShardWrites writes : transaction.writes()) {
            try (RowSet rows = writes.rows().tryAcquire()) {
                for (Run run : rows == null ? List.<Run>of() : rows.runs()) {
                    if (run.liveRows() > 0) {
                        send(transaction, run.file().name(), files -> stage(files, run.file()));
                    }
                }
            }
        }
    }

    private void stage(Staged files, SegmentFile segment) throws IOException {
        if (files.outsideLog) {
            machine.files().offer(files.term, segment);
        } else {
            // The log and the file that is made from it each take as much again.
            machine.files().scratch().disk().claim(2 * segment.segment().sizeBytes());
            try (InputStream content = Files.newInputStream(segment.segment().path())) {
                sendInPieces(files.term, segment.name(), content);
            }
        }
    }

    /// Sends a command that is too large for one entry, and returns the name of its file.
    long stage(OpenTransaction transaction, byte[] command) {
        long file = SegmentFolder.newName();
        send(
                transaction,
                file,
                files -> sendInPieces(files.term, file, new ByteArrayInputStream(command)));
        return file;
    }

    private interface Sender {
        void send(Staged files) throws IOException;
    }

    private void send(OpenTransaction transaction, long file, Sender sender) {
        Staged files = of(transaction);
        files.busy.lock();
        try {
            if (machine.state().findOpen(transaction.id()) == null) {
                throw OpenTransaction.lost();
            }
            if (files.files.add(file)) {
                sender.send(files);
            }
        } catch (IOException | SqlError e) {
            // It must never name a file that is not whole.
            machine.state().abandon(transaction.id());
            throw SqlError.from(e instanceof IOException io ? new UncheckedIOException(io) : e);
        } catch (NotLeader _) {
            machine.state().abandon(transaction.id());
            throw OpenTransaction.lost();
        } finally {
            files.busy.unlock();
        }
    }

    private void sendInPieces(long term, long file, InputStream content) throws IOException {
        List<CompletableFuture<Object>> sent = new ArrayList<>();
        for (byte[] bytes = content.readNBytes(PIECE_BYTES);
                bytes.length > 0;
                bytes = content.readNBytes(PIECE_BYTES)) {
            sent.add(
                    log.submitAsync(
                            new GroupCommand.Piece(
                                    term, file, (long) sent.size() * PIECE_BYTES, bytes)));
        }
        if (!sent.stream().allMatch(piece -> (Boolean) log.await(piece))) {
            throw OpenTransaction.lost();
        }
    }

    /// Says that an entry has claimed these files.
    void claimed(TransactionId transaction, List<Long> names) {
        Staged files = names.isEmpty() ? null : staged.get(transaction);
        if (files != null) {
            files.busy.lock();
            try {
                names.forEach(files.files::remove);
            } finally {
                files.busy.unlock();
            }
        }
    }

    /// Has the files of transactions that have ended deleted everywhere. Those of an earlier term go
    /// by themselves.
    void discardLeftovers() {
        staged.forEach(this::discardIfAbandoned);
    }

    private void discardIfAbandoned(TransactionId transaction, Staged files) {
        if (machine.state().findOpen(transaction) == null && files.busy.tryLock()) {
            try {
                staged.remove(transaction);
                if (!files.files.isEmpty() && log.seemsToLead()) {
                    log.submit(new GroupCommand.Discarded(files.term, List.copyOf(files.files)));
                    log.snapshotSoon();
                }
            } finally {
                files.busy.unlock();
            }
        }
    }
}

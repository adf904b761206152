package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.OptionalLong;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A replica's folder, and all that Ratis leaves undone for it to survive a crash. Ratis syncs the
/// content of its files, and never a folder.
///
///     current/raft-meta        term and vote
///     current/raft-meta.conf   the voters; made again from the snapshot at each start
///     current/log_*            see LogTail
///     sm/, tmp/, installed/    see SnapshotStore
///     applied                  see AppliedMark
///     local/                   see LocalLog
final class LogFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogFolder.class);

    /// While it is held open, no other file can get its key.
    private record OpenFile(Path path, Object key, FileChannel held) {}

    private final Path root;
    private final Path current;
    private final Path markFile;
    private final SnapshotStore snapshots;
    private volatile @Nullable AppliedMark mark;
    private @Nullable OpenFile synced;

    LogFolder(Path root) {
        this.root = root;
        current = root.resolve("current");
        markFile = root.resolve("applied");
        snapshots = new SnapshotStore(root);
    }

    SnapshotStore snapshots() {
        return snapshots;
    }

    Path local() {
        return root.resolve("local");
    }

    /// Finishes or undoes what a crash cut off. Call it before Ratis reads the folder.
    ///
    /// @throws IOException if an entry that was acknowledged is damaged or missing
    void recover() throws IOException {
        if (!Files.exists(current)) {
            return;
        }
        snapshots.recover();
        List<LogTail.LogFile> files = LogTail.filesIn(current);
        if (!files.isEmpty()) {
            recoverLog(files);
        } else if (AppliedMark.read(markFile).orElse(-1) > snapshots.index()
                && snapshots.index() >= 0) {
            throw new IOException("the log in " + current + " is missing");
        }
        try {
            LogEntryProto voters = snapshots.voters();
            if (voters != null) {
                Durable.write(votersFile(), voters.toByteArray());
            }
        } catch (IOException e) {
            LOG.debug("The replica will stop when it reads this again", e);
        }
    }

    private void recoverLog(List<LogTail.LogFile> files) throws IOException {
        LogTail tail = new LogTail(files.getLast());
        OptionalLong applied = AppliedMark.read(markFile);
        boolean nothingLost =
                applied.isPresent()
                        ? applied.getAsLong() <= Math.max(tail.lastIndex(), snapshots.index())
                        : tail.endsInUnfinishedWrite();
        if (!nothingLost) {
            throw new IOException(
                    files.getLast().path() + " is damaged at entry " + (tail.lastIndex() + 1));
        }
        if (tail.lastIndex() >= snapshots.index()) {
            tail.cut();
        } else {
            // A snapshot from the leader has overtaken the log, which could not go on from here.
            for (LogTail.LogFile file : files) {
                Files.delete(file.path());
            }
        }
    }

    /// Call once Ratis has made or found the folder. What an earlier process wrote last may be in
    /// memory only, and is about to count as stored.
    void open() throws IOException {
        Durable.syncTree(current);
        Durable.createDirectories(snapshots.getSnapshotDir().toPath());
        Durable.createDirectories(root);
        mark = new AppliedMark(markFile);
    }

    /// @throws IOException unless the snapshot and the log together have every entry
    void requireSnapshot() throws IOException {
        List<LogTail.LogFile> files = LogTail.filesIn(current);
        long needed =
                files.isEmpty()
                        ? AppliedMark.read(markFile).orElse(-1)
                        : files.getFirst().first() - 1;
        if (snapshots.index() < needed) {
            throw new IOException(
                    "the checkpoint in " + snapshots.getSnapshotDir() + " is missing");
        }
    }

    /// The voters as of the snapshot. One of format 1 does not name them, so Ratis's own file must do.
    @Nullable LogEntryProto voters() throws IOException {
        LogEntryProto voters = snapshots.voters();
        if (voters != null || !Files.exists(votersFile())) {
            return voters;
        }
        LogEntryProto latest = LogEntryProto.parseFrom(Files.readAllBytes(votersFile()));
        return latest.hasConfigurationEntry() && latest.getIndex() <= snapshots.index()
                ? latest
                : null;
    }

    private Path votersFile() {
        return current.resolve("raft-meta.conf");
    }

    void noteApplied(long index) throws IOException {
        requireNonNull(mark).advance(index);
    }

    /// Makes the rename that stored the term and the vote durable.
    void syncVote() throws IOException {
        Durable.sync(current);
    }

    /// Makes the name of the file that entries go to durable, if that is another file than last time.
    synchronized void syncLogName() throws IOException {
        if (synced != null && synced.key().equals(keyOf(synced.path()))) {
            return;
        }
        releaseOpenFile();
        Path newest = LogTail.filesIn(current).getLast().path();
        Durable.sync(current);
        synced = new OpenFile(newest, requireNonNull(keyOf(newest)), FileChannel.open(newest));
    }

    private static @Nullable Object keyOf(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException _) {
            return null;
        }
    }

    private void releaseOpenFile() throws IOException {
        if (synced != null) {
            synced.held().close();
            synced = null;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (AppliedMark _ = mark) {
            releaseOpenFile();
        }
    }
}

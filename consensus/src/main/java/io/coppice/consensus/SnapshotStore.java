package io.coppice.consensus;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A replica's latest snapshot, which appears whole or not at all.
///
///     sm/TERM_INDEX/         the machine's checkpoint
///     sm/TERM_INDEX.voters   checksum:i32, then the last entry before it that named the voters
///     sm/TERM_INDEX.local    checksum:i32, then the number:i64 of the last entry of the LocalLog that it holds
///     tmp/                   snapshots on their way from the leader, and old ones on their way out
///     installed/             one that has arrived, until Ratis has surely put it in place of `sm`
final class SnapshotStore implements StateMachineStorage {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotStore.class);
    private static final Pattern NAME = Pattern.compile("(\\d+)_(\\d+)(\\..*)?");

    private final Path root;
    private final Path snapshots;
    private final Path arriving;
    private final Path installed;
    private volatile @Nullable SnapshotInfo latest;
    private volatile CompletableFuture<Void> deleting = CompletableFuture.completedFuture(null);

    SnapshotStore(Path root) {
        this.root = root;
        snapshots = root.resolve("sm");
        arriving = root.resolve("tmp");
        installed = root.resolve("installed");
    }

    /// Finishes an installation that was cut off, and finds the newest snapshot.
    void recover() throws IOException {
        if (Files.exists(installed)) {
            Durable.deleteTree(snapshots);
            Files.move(installed, snapshots, StandardCopyOption.ATOMIC_MOVE);
        }
        for (Path folder : Durable.list(root)) {
            if (folder.getFileName().toString().startsWith("sm.tmp")) {
                // Ratis had moved the old snapshots aside.
                if (Files.exists(snapshots)) {
                    Durable.deleteTree(folder);
                } else {
                    Files.move(folder, snapshots, StandardCopyOption.ATOMIC_MOVE);
                }
            }
        }
        Durable.deleteTree(arriving);
        Durable.createDirectories(snapshots);
        Durable.sync(snapshots);
        reload();
    }

    private void reload() throws IOException {
        TermIndex newest =
                Durable.list(snapshots).stream()
                        .filter(Files::isDirectory)
                        .flatMap(folder -> positionOf(folder).stream())
                        .max(Comparator.comparingLong(TermIndex::getIndex))
                        .orElse(null);
        if (newest == null) {
            return;
        }
        List<FileInfo> files = new ArrayList<>();
        for (Path file : Durable.deepestFirst(folderOf(newest))) {
            if (file.toString().endsWith(".md5")) {
                Files.delete(file); // Ratis adds one to each file that it installs.
            } else if (Files.isRegularFile(file)) {
                files.add(new FileInfo(file, null));
            }
        }
        if (Files.exists(votersOf(newest))) {
            files.add(new FileInfo(votersOf(newest), null));
        }
        latest = new FileListSnapshotInfo(files, newest);
    }

    private static Optional<TermIndex> positionOf(Path path) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        return name.matches()
                ? Optional.of(
                        TermIndex.valueOf(
                                Long.parseLong(name.group(1)), Long.parseLong(name.group(2))))
                : Optional.empty();
    }

    /// @param voters the last entry up to `position` that names them
    /// @param local see [#localEntries]
    /// @return false if there is one at that position already
    boolean take(TermIndex position, Machine<?> machine, @Nullable LogEntryProto voters, long local)
            throws IOException {
        if (Files.exists(folderOf(position))) {
            return false;
        }
        Path draft = snapshots.resolve("draft");
        Durable.deleteTree(draft);
        Files.createDirectory(draft);
        try {
            machine.checkpoint(position.getIndex(), draft);
            Durable.syncTree(draft);
            if (voters != null) {
                Durable.write(votersOf(position), withChecksum(voters.toByteArray()));
            }
            if (local > 0) {
                Durable.write(
                        localOf(position),
                        withChecksum(ByteBuffer.allocate(Long.BYTES).putLong(local).array()));
            }
            Files.move(draft, folderOf(position), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Durable.deleteTree(draft);
        }
        Durable.sync(snapshots);
        reload();
        machine.checkpointIsDurable();
        return true;
    }

    /// The entry that names the voters as of the latest snapshot, if it has one.
    @Nullable LogEntryProto voters() throws IOException {
        SnapshotInfo snapshot = latest;
        if (snapshot == null || !Files.exists(votersOf(snapshot.getTermIndex()))) {
            return null;
        }
        return LogEntryProto.parseFrom(readChecked(votersOf(snapshot.getTermIndex())));
    }

    /// The number of the last entry of the [LocalLog] that the latest snapshot holds, or zero.
    long localEntries() throws IOException {
        SnapshotInfo snapshot = latest;
        return snapshot == null || !Files.exists(localOf(snapshot.getTermIndex()))
                ? 0
                : ByteBuffer.wrap(readChecked(localOf(snapshot.getTermIndex()))).getLong();
    }

    private static byte[] readChecked(Path file) throws IOException {
        byte[] stored = Files.readAllBytes(file);
        byte[] entry =
                Arrays.copyOfRange(stored, Math.min(Integer.BYTES, stored.length), stored.length);
        if (!Arrays.equals(stored, withChecksum(entry))) {
            throw new IOException(file + " is damaged");
        }
        return entry;
    }

    private static byte[] withChecksum(byte[] content) {
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        return ByteBuffer.allocate(Integer.BYTES + content.length)
                .putInt((int) checksum.getValue())
                .put(content)
                .array();
    }

    /// Makes a snapshot that has arrived durable. Ratis is about to swap it in by two renames, tell the
    /// leader and delete the log, and syncs none of that.
    synchronized void keepArrived(String transfer) throws IOException {
        Path source = arriving.resolve("snapshot-" + transfer);
        Path draft = arriving.resolve("installed");
        Durable.deleteTree(draft);
        for (Path path : Durable.deepestFirst(source).reversed()) {
            Path copy = draft.resolve(source.relativize(path));
            if (Files.isDirectory(path)) {
                Files.createDirectory(copy);
            } else {
                Files.createLink(copy, path);
            }
        }
        Durable.syncTree(draft);
        if (Files.exists(installed)) {
            settleInstalled();
        }
        Files.move(draft, installed, StandardCopyOption.ATOMIC_MOVE);
        Durable.sync(root);
    }

    /// Takes up the snapshot that Ratis has put in place.
    synchronized void adoptInstalled() throws IOException {
        // The next one may have arrived already, and not be in place yet.
        if (Files.exists(installed)
                && Durable.list(installed).stream()
                        .allMatch(path -> Files.exists(snapshots.resolve(path.getFileName())))) {
            settleInstalled();
        }
        reload();
    }

    private void settleInstalled() throws IOException {
        Durable.syncTree(snapshots);
        Durable.sync(root);
        Durable.deleteAtomically(installed, arriving.resolve("settled"));
    }

    Path folderOf(TermIndex position) {
        return snapshots.resolve(position.getTerm() + "_" + position.getIndex());
    }

    private Path votersOf(TermIndex position) {
        return Path.of(folderOf(position) + ".voters");
    }

    private Path localOf(TermIndex position) {
        return Path.of(folderOf(position) + ".local");
    }

    /// That of the last entry in the latest snapshot, or -1.
    long index() {
        SnapshotInfo snapshot = latest;
        return snapshot == null ? -1 : snapshot.getIndex();
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return latest;
    }

    @Override
    public void init(RaftStorage storage) {}

    @Override
    public void format() {}

    /// An old snapshot has the last links to dropped files, and deleting those must not hold up the log.
    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) throws IOException {
        for (Path path : Durable.list(snapshots)) {
            if (positionOf(path).filter(position -> position.getIndex() < index()).isPresent()) {
                Path aside = Files.createDirectories(arriving).resolve("old-" + path.getFileName());
                Files.move(path, aside, StandardCopyOption.ATOMIC_MOVE);
                deleting = deleting.thenRunAsync(() -> delete(aside), Thread::startVirtualThread);
            }
        }
    }

    private static void delete(Path old) {
        try {
            Durable.deleteTree(old);
        } catch (IOException e) {
            LOG.warn("{} stays until the next start: {}", old, e.toString());
        }
    }

    /// Waits until the old snapshots are gone.
    void close() {
        deleting.join();
    }

    @Override
    public File getSnapshotDir() {
        return snapshots.toFile();
    }

    @Override
    public File getTmpDir() {
        return arriving.toFile();
    }
}

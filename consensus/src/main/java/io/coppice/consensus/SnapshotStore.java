package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.jspecify.annotations.Nullable;

/// A replica's latest snapshot: a folder named `TERM_INDEX`, which appears whole or not at all.
final class SnapshotStore implements StateMachineStorage {
    private static final Pattern NAME = Pattern.compile("(\\d+)_(\\d+)");

    private volatile @Nullable RaftStorage storage;
    private volatile @Nullable SnapshotInfo latest;

    @Override
    public void init(RaftStorage raftStorage) throws IOException {
        storage = raftStorage;
        Files.createDirectories(root());
        Durable.deleteTree(getTmpDir().toPath());
        reload();
    }

    /// Finds the newest snapshot on disk.
    void reload() throws IOException {
        TermIndex newest = null;
        for (Path folder : Durable.list(root())) {
            Matcher name = NAME.matcher(folder.getFileName().toString());
            if (name.matches()) {
                TermIndex position =
                        TermIndex.valueOf(
                                Long.parseLong(name.group(1)), Long.parseLong(name.group(2)));
                newest =
                        newest == null || position.getIndex() > newest.getIndex()
                                ? position
                                : newest;
            }
        }
        if (newest != null) {
            for (Path file : Durable.deepestFirst(folderOf(newest))) {
                if (file.toString().endsWith(".md5")) {
                    Files.delete(file); // Ratis adds one to each file that it installs.
                }
            }
            List<FileInfo> files =
                    Durable.deepestFirst(folderOf(newest)).stream()
                            .filter(Files::isRegularFile)
                            .map(file -> new FileInfo(file, null))
                            .toList();
            latest = new FileListSnapshotInfo(files, newest);
        }
    }

    void take(TermIndex position, Machine<?> machine) throws IOException {
        if (Files.exists(folderOf(position))) {
            return;
        }
        Path draft = root().resolve("draft");
        Durable.deleteTree(draft);
        Files.createDirectory(draft);
        machine.checkpoint(position.getIndex(), draft);
        Durable.syncTree(draft);
        Files.move(draft, folderOf(position), StandardCopyOption.ATOMIC_MOVE);
        Durable.sync(root());
        reload();
        machine.checkpointIsDurable();
    }

    /// Ratis deletes the log after it installs a snapshot, and syncs neither the files nor their move.
    void syncIncoming() throws IOException {
        Durable.syncTree(getTmpDir().toPath());
        Durable.syncTree(root());
        Durable.sync(requireNonNull(root().getParent()));
    }

    Path folderOf(TermIndex position) {
        return root().resolve(position.getTerm() + "_" + position.getIndex());
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return latest;
    }

    @Override
    public void format() {}

    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) throws IOException {
        SnapshotInfo kept = latest;
        for (Path folder : Durable.list(root())) {
            Matcher name = NAME.matcher(folder.getFileName().toString());
            if (kept != null && name.matches() && Long.parseLong(name.group(2)) < kept.getIndex()) {
                Durable.deleteTree(folder);
            }
        }
    }

    @Override
    public File getSnapshotDir() {
        return requireNonNull(storage).getStorageDir().getStateMachineDir();
    }

    @Override
    public File getTmpDir() {
        return requireNonNull(storage).getStorageDir().getTmpDir();
    }

    private Path root() {
        return getSnapshotDir().toPath();
    }
}

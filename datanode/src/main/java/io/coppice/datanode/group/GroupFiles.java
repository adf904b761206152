package io.coppice.datanode.group;

import io.coppice.consensus.Durable;
import io.coppice.datanode.rows.NodeIndexes;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.SegmentFolder;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/// The folders of one replica.
///
///     scratch/        uncommitted segments, on the leader
///     incoming/TERM/  files that log entries name, kept until a checkpoint has passed those entries
///     live/N/         the segments in use; N is new for each checkpoint that is opened
///
/// A file moves between them, and into checkpoints, as a hard link. Only `incoming` outlives a restart:
/// the rest is made again from the last checkpoint and the log, so it may be deleted at any time.
final class GroupFiles {
    private static final String PART = "part";
    private static final AtomicLong GENERATIONS = new AtomicLong();

    private record Incoming(long term, long file) {}

    private final Path root;
    private final NodeIndexes indexes;
    private final SegmentFolder scratch;
    private final Map<Long, SegmentFolder> incoming = new HashMap<>();
    private final Set<Incoming> arriving = new HashSet<>();
    private final List<Incoming> used = new ArrayList<>();
    private volatile SegmentFolder live;

    GroupFiles(Path root, NodeIndexes indexes) throws IOException {
        this.indexes = indexes;
        this.root = root;
        Durable.deleteTree(root.resolve("scratch"));
        Durable.deleteTree(root.resolve("live"));
        Durable.createDirectories(root);
        Durable.createDirectories(root.resolve("incoming"));
        scratch = new SegmentFolder(root.resolve("scratch"), indexes, true);
        live = newLiveFolder(root, indexes);
    }

    /// A reader that outlives its replica must not delete the files of the next.
    private static SegmentFolder newLiveFolder(Path root, NodeIndexes indexes) throws IOException {
        String generation = Long.toString(GENERATIONS.incrementAndGet());
        return new SegmentFolder(root.resolve("live").resolve(generation), indexes, false);
    }

    SegmentFolder scratch() {
        return scratch;
    }

    SegmentFolder live() {
        return live;
    }

    private synchronized SegmentFolder incoming(long term) throws IOException {
        SegmentFolder folder = incoming.get(term);
        if (folder == null) {
            folder =
                    new SegmentFolder(
                            root.resolve("incoming").resolve(Long.toString(term)), indexes, false);
            incoming.put(term, folder);
        }
        return folder;
    }

    /// Lets a group of one have a transaction's segment without its passing through the log.
    void offer(long term, SegmentFile segment) throws IOException {
        SegmentFolder folder = incoming(term);
        folder.link(List.of(segment.segment().path()));
        Durable.sync(folder.path());
        Durable.sync(root.resolve("incoming"));
    }

    /// It is not synced: the log has the piece until a checkpoint has the file.
    void write(GroupCommand.Piece piece) throws IOException {
        arriving.add(new Incoming(piece.term(), piece.file()));
        Path file = incoming(piece.term()).segment(piece.file());
        try (SeekableByteChannel channel =
                Files.newByteChannel(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            Channels.newOutputStream(channel.position(piece.offset())).write(piece.bytes());
        }
    }

    byte[] read(long term, long file) throws IOException {
        markUsed(new Incoming(term, file));
        return Files.readAllBytes(incoming(term).segment(file));
    }

    /// Opens the segments that an entry names. The caller holds them.
    Map<Long, SegmentFile> adopt(long term, List<Long> names) throws IOException {
        for (long name : names) {
            live.link(incoming(term).filesOf(name));
            markUsed(new Incoming(term, name));
        }
        return open(names);
    }

    Map<Long, SegmentFile> open(List<Long> names) {
        return names.stream()
                .collect(Collectors.toMap(name -> name, name -> SegmentFile.open(live, name)));
    }

    void markUsed(long term, List<Long> names) {
        names.forEach(name -> markUsed(new Incoming(term, name)));
    }

    private void markUsed(Incoming file) {
        arriving.remove(file);
        used.add(file);
    }

    /// Saves the files that no entry has claimed yet. A large load spans many checkpoints, so only
    /// those that may yet grow are copied: a short piece is a file's last.
    void saveArriving(long term, Path checkpoint) throws IOException {
        arriving.removeIf(file -> file.term() != term);
        for (Incoming file : arriving) {
            Path source = incoming(term).segment(file.file());
            Path saved = checkpoint.resolve(SegmentFolder.fileName(file.file(), PART));
            if (Files.size(source) % SegmentStager.PIECE_BYTES == 0) {
                Files.copy(source, saved);
            } else {
                Files.createLink(saved, source);
            }
        }
    }

    /// Deletes what replay can no longer ask for, once a checkpoint in `term` is durable.
    void dropUsed(long term) throws IOException {
        for (Incoming file : used) {
            incoming(file.term()).delete(file.file());
        }
        used.clear();
        synchronized (this) {
            incoming.keySet().removeIf(earlier -> earlier < term);
        }
        for (Path folder : Durable.list(root.resolve("incoming"))) {
            if (Long.parseLong(folder.getFileName().toString()) < term) {
                Durable.deleteTree(folder);
            }
        }
    }

    /// Starts a new live folder with a checkpoint's segments. Readers may still be using the old one.
    void restore(long term, List<Path> files) throws IOException {
        live = newLiveFolder(root, indexes);
        arriving.clear();
        for (Path file : files) {
            if (file.toString().endsWith(PART)) {
                arriving.add(new Incoming(term, SegmentFolder.nameOf(file)));
                Files.copy(
                        file,
                        incoming(term).segment(SegmentFolder.nameOf(file)),
                        StandardCopyOption.REPLACE_EXISTING);
            } else {
                live.link(List.of(file));
            }
        }
    }

    static void link(List<Path> files, Path folder) throws IOException {
        for (Path file : files) {
            Files.createLink(folder.resolve(file.getFileName()), file);
        }
    }
}

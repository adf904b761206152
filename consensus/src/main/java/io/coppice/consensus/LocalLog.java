package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/// Where a group that can have no follower logs its commands, in place of Ratis's log: its part of a [SharedLog]. The
/// threads that commit sync and apply them, which saves the hand-offs between Ratis's three threads.
///
///     local/NUMBER    a StreamPointer to the group's entries from that number on
///
/// An entry comes after Ratis's entries of its term, and before those of any later term. Only [#commit] may be called
/// by several threads at once.
final class LocalLog {
    private final Path folder;
    private final @Nullable SharedLog shared;
    private final ArrayDeque<SharedLogFiles.Entry> unreplayed = new ArrayDeque<>();
    private final Queue<Runnable> unapplied = new ConcurrentLinkedQueue<>();
    private final ReentrantLock applying = new ReentrantLock();
    private long last;
    private long applied;

    /// Zero until the first entry after a start or a checkpoint.
    private long stream;

    /// The shared log's number for the last entry that must be synced before it is applied.
    private long newestToSync;

    /// @param shared null if it is only to be replayed
    LocalLog(Path folder, @Nullable SharedLog shared) {
        this.folder = folder.toAbsolutePath().normalize();
        this.shared = shared;
    }

    /// Reads the entries that follow a checkpoint.
    ///
    /// @throws IOException if an entry that was acknowledged is damaged or missing
    void recover(long checkpointed) throws IOException {
        last = checkpointed;
        applied = checkpointed;
        for (Map.Entry<Long, Path> pointer : SharedLogFiles.numberedIn(folder).entrySet()) {
            if (pointer.getKey() > last + 1) {
                throw SharedLogFiles.damaged(folder, last + 1);
            }
            long number = pointer.getKey();
            for (SharedLogFiles.Entry entry : entriesAt(pointer.getValue())) {
                if (number++ == last + 1) {
                    unreplayed.add(entry);
                    last++;
                }
            }
        }
        purge();
    }

    private List<SharedLogFiles.Entry> entriesAt(Path file) throws IOException {
        StreamPointer pointer = StreamPointer.read(file);
        if (Files.notExists(pointer.log())) {
            throw new IOException(
                    "its latest commits are in "
                            + pointer.log()
                            + ", which is missing. Start and stop the server on its whole folder before you move a node's");
        }
        if (shared == null) {
            Durable.syncTree(pointer.log());
        } else {
            shared.flush();
        }
        List<SharedLogFiles.Entry> entries = new ArrayList<>();
        SharedLogFiles.read(
                pointer.log(),
                pointer.stream(),
                entry -> {
                    if (entry.stream() == pointer.stream()) {
                        entries.add(entry);
                    }
                });
        if (entries.isEmpty()
                || entries.getFirst().number() != pointer.stream()
                || !SharedLog.pathIn(entries.getFirst(), pointer.log()).equals(file)) {
            throw SharedLogFiles.damaged(pointer.log(), pointer.stream());
        }
        return entries.subList(1, entries.size());
    }

    /// Removes the next entry that was recovered, if it comes before those of `term`.
    SharedLogFiles.@Nullable Entry takeRecoveredBefore(long term) {
        if (unreplayed.isEmpty() || unreplayed.getFirst().term() >= term) {
            return null;
        }
        applied++;
        return unreplayed.removeFirst();
    }

    /// The number of the last entry that has been applied or taken, or zero.
    long applied() {
        return applied;
    }

    /// Logs an entry, and returns once this thread or another has run `apply`. Those run one at a time, in the order
    /// of the log.
    ///
    /// @param content see [EntryFormat]
    void commit(long term, ByteString content, Durability durability, Runnable apply)
            throws IOException {
        SharedLog log = requireNonNull(shared);
        long number;
        long awaited;
        synchronized (this) {
            if (stream == 0) {
                stream = log.openStream(SharedLogFiles.numbered(folder, last + 1));
            }
            long newest = log.append(stream, term, content);
            newestToSync = durability == Durability.IMMEDIATE ? newest : newestToSync;
            unapplied.add(apply);
            number = ++last;
            awaited = newestToSync;
        }
        log.sync(awaited);
        applying.lock();
        try {
            while (applied < number) {
                applied++;
                unapplied.remove().run();
            }
        } finally {
            applying.unlock();
        }
    }

    /// Gives up the entries, once a durable checkpoint holds all up to [#applied].
    void purge() throws IOException {
        if (!unreplayed.isEmpty()) {
            return;
        }
        stream = 0;
        for (Path pointer : SharedLogFiles.numberedIn(folder).values()) {
            Files.delete(pointer);
            Durable.sync(folder);
        }
        if (shared != null) {
            shared.purge();
        }
    }
}

package io.coppice.consensus;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/// One log for all the groups of a process in which none can have a follower, so that their commits share a sync.
/// Whoever needs a sync while none is under way makes it, for all entries so far. Any thread may call it.
///
/// A group's entries between two checkpoints are a stream. Its first entry names the pointer that the group keeps to
/// it (see [LocalLog]), and the stream is kept until the group has deleted that file. A folder that is missing altogether
/// may only be unmounted, so an entry says when a group is erased.
public final class SharedLog implements AutoCloseable {
    /// In place of the term, for an entry that names a group's folder.
    private static final long ERASED = -1;

    private record Waiter(long number, Semaphore wake) {}

    private final Path folder;
    private final SharedLogFiles files;
    private final Set<Integer> groups = ConcurrentHashMap.newKeySet();

    /// The pointer to each stream. Guarded by itself.
    private final NavigableMap<Long, Path> streams = new TreeMap<>();

    /// Those of the streams whose groups have been erased.
    private final Set<Long> erased = new HashSet<>();

    private final List<Waiter> waiters = new ArrayList<>();
    private List<SharedLogFiles.Entry> unwritten = new ArrayList<>();
    private volatile long last;
    private boolean syncing;
    private volatile long synced;

    /// @throws IOException if an entry that was acknowledged is damaged or missing
    public SharedLog(Path path) throws IOException {
        folder = Durable.createDirectories(path.toAbsolutePath().normalize());
        // What an earlier process wrote last may be in memory only, and is about to count as
        // stored.
        Durable.syncTree(folder);
        last = SharedLogFiles.read(folder, 0, this::note);
        synced = last;
        files = new SharedLogFiles(folder);
    }

    private void note(SharedLogFiles.Entry entry) {
        if (entry.term() == ERASED) {
            noteErased(pathIn(entry, folder));
        } else if (entry.stream() == entry.number()) {
            streams.put(entry.stream(), pathIn(entry, folder));
        }
    }

    private void noteErased(Path group) {
        streams.forEach(
                (stream, pointer) -> {
                    if (pointer.startsWith(group)) {
                        erased.add(stream);
                    }
                });
    }

    /// What the first entry of a stream names.
    static Path pathIn(SharedLogFiles.Entry first, Path folder) {
        return folder.resolve(first.content().toStringUtf8()).normalize();
    }

    void admit(int group) {
        groups.add(group);
    }

    /// Whether a group's commands come here.
    boolean serves(int group) {
        return groups.contains(group);
    }

    /// Starts a stream, writes the pointer to it, and returns its number.
    long openStream(Path pointer) throws IOException {
        Durable.createDirectories(requireNonNull(pointer.getParent()));
        synchronized (streams) {
            long stream = logPath(pointer, 0);
            streams.put(stream, pointer);
            new StreamPointer(stream, folder).write(pointer);
            return stream;
        }
    }

    /// Call before a group's folder is deleted.
    void erase(Path group) throws IOException {
        Path path = group.toAbsolutePath().normalize();
        synchronized (streams) {
            logPath(path, ERASED);
            noteErased(path);
        }
    }

    private long logPath(Path path, long term) throws IOException {
        long number = append(0, term, ByteString.copyFromUtf8(folder.relativize(path).toString()));
        sync(number);
        return number;
    }

    /// Returns the entry's number. It is in memory only, until it or a later one is synced.
    ///
    /// @param stream zero to open one
    synchronized long append(long stream, long term, ByteString content) {
        long number = last + 1;
        unwritten.add(
                new SharedLogFiles.Entry(number, stream == 0 ? number : stream, term, content));
        last = number;
        return number;
    }

    /// Syncs all entries so far, so that one who reads the files finds them.
    void flush() throws IOException {
        sync(last);
    }

    /// Returns once the entries up to one are durable. Those that could not be written are tried again by the next call.
    void sync(long number) throws IOException {
        while (synced < number) {
            Waiter waiter = new Waiter(number, new Semaphore(0));
            List<SharedLogFiles.Entry> entries = takeTurn(waiter);
            if (entries.isEmpty()) {
                waiter.wake().acquireUninterruptibly();
            } else {
                write(entries);
            }
        }
    }

    /// The entries to write, or none if the waiter will be woken.
    private synchronized List<SharedLogFiles.Entry> takeTurn(Waiter waiter) {
        if (synced >= waiter.number()) {
            waiter.wake().release();
            return List.of();
        }
        if (syncing) {
            waiters.add(waiter);
            return List.of();
        }
        syncing = true;
        List<SharedLogFiles.Entry> entries = unwritten;
        unwritten = new ArrayList<>();
        return entries;
    }

    private void write(List<SharedLogFiles.Entry> entries) throws IOException {
        boolean written = false;
        try {
            files.append(entries);
            written = true;
        } finally {
            endTurn(entries, written).forEach(each -> each.wake().release());
        }
    }

    /// Returns whom to wake: first one of those who need a further sync, to make it, and then all who need none.
    private synchronized List<Waiter> endTurn(List<SharedLogFiles.Entry> entries, boolean written) {
        syncing = false;
        if (written) {
            synced = entries.getLast().number();
        } else {
            unwritten.addAll(0, entries);
        }
        List<Waiter> woken = new ArrayList<>();
        boolean hasNext = false;
        for (Iterator<Waiter> rest = waiters.iterator(); rest.hasNext(); ) {
            Waiter waiter = rest.next();
            if (!written || waiter.number() <= synced) {
                woken.addLast(waiter);
                rest.remove();
            } else if (!hasNext) {
                hasNext = true;
                woken.addFirst(waiter);
                rest.remove();
            }
        }
        return woken;
    }

    /// Deletes what no pointer leads to any more.
    void purge() throws IOException {
        synchronized (streams) {
            forgetReleased();
            files.deleteBefore(streams.isEmpty() ? synced : streams.firstKey());
        }
    }

    private void forgetReleased() {
        streams.entrySet().removeIf(stream -> isReleased(stream.getKey(), stream.getValue()));
        erased.retainAll(streams.keySet());
    }

    private boolean isReleased(long stream, Path pointer) {
        return Files.notExists(pointer)
                && (erased.contains(stream)
                        || Files.isDirectory(requireNonNull(pointer.getParent())));
    }

    /// Call once its groups have stopped. If their checkpoints hold all of it, nothing is left.
    @Override
    public void close() throws IOException {
        synchronized (streams) {
            files.close();
            forgetReleased();
            if (streams.isEmpty()) {
                Durable.deleteAtomically(
                        folder, folder.resolveSibling(folder.getFileName() + "-deleted"));
            }
        }
    }
}

package io.coppice.consensus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/// One log for all the groups of a process in which none can have a follower, so that their commits share a sync.
/// Whoever needs a sync while none is under way makes it, for all entries so far. Any thread may call it.
///
/// A group's entries between two checkpoints are a stream. Its first entry names the pointer that the group keeps to
/// it (see [LocalLog]), and the stream is kept for as long as that file exists.
public final class SharedLog implements AutoCloseable {
    private record Waiter(long number, Semaphore wake) {}

    private final Path folder;
    private final SharedLogFiles files;
    private final Set<Integer> groups = ConcurrentHashMap.newKeySet();

    /// The pointer to each stream. Guarded by itself.
    private final NavigableMap<Long, Path> streams = new TreeMap<>();

    private final List<Waiter> waiters = new ArrayList<>();
    private List<SharedLogFiles.Entry> unwritten = new ArrayList<>();
    private volatile long last;
    private boolean syncing;
    private volatile long synced;
    private @Nullable Throwable failure;

    /// @throws IOException if an entry that was acknowledged is damaged or missing
    public SharedLog(Path path) throws IOException {
        folder = Durable.createDirectories(path.toAbsolutePath().normalize());
        // What an earlier process wrote last may be in memory only, and is about to count as
        // stored.
        Durable.syncTree(folder);
        last = SharedLogFiles.read(folder, 0, this::noteIfOpening);
        synced = last;
        files = new SharedLogFiles(folder);
    }

    private void noteIfOpening(SharedLogFiles.Entry entry) {
        if (entry.stream() == entry.number()) {
            streams.put(entry.stream(), pointerIn(entry, folder));
        }
    }

    static Path pointerIn(SharedLogFiles.Entry opening, Path folder) {
        return folder.resolve(opening.content().toStringUtf8()).normalize();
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
        synchronized (streams) {
            long stream =
                    append(0, 0, ByteString.copyFromUtf8(folder.relativize(pointer).toString()));
            sync(stream);
            new StreamPointer(stream, folder).write(pointer);
            streams.put(stream, pointer);
            return stream;
        }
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

    /// Returns once the entries up to one are durable. After one failure, no later entry is.
    void sync(long number) throws IOException {
        while (synced < number) {
            Waiter waiter = new Waiter(number, new Semaphore(0));
            List<SharedLogFiles.Entry> entries = takeTurn(waiter);
            if (entries.isEmpty()) {
                waiter.wake().acquireUninterruptibly();
            } else {
                endTurn(entries, write(entries)).forEach(each -> each.wake().release());
            }
        }
    }

    /// The entries to write, or none if the waiter will be woken.
    private synchronized List<SharedLogFiles.Entry> takeTurn(Waiter waiter) throws IOException {
        if (synced >= waiter.number()) {
            waiter.wake().release();
            return List.of();
        }
        if (failure != null) {
            throw new IOException(
                    "the log in " + folder + " cannot be written: " + failure.getMessage(),
                    failure);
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

    private @Nullable Throwable write(List<SharedLogFiles.Entry> entries) {
        try {
            files.append(entries);
            return null;
        } catch (IOException | RuntimeException | Error e) {
            return e;
        }
    }

    /// Returns whom to wake: first one of those who need a further sync, to make it, and then all who need none.
    private synchronized List<Waiter> endTurn(
            List<SharedLogFiles.Entry> entries, @Nullable Throwable failed) {
        syncing = false;
        failure = failed;
        synced = failed == null ? entries.getLast().number() : synced;
        List<Waiter> woken = new ArrayList<>();
        boolean hasNext = false;
        for (Iterator<Waiter> rest = waiters.iterator(); rest.hasNext(); ) {
            Waiter waiter = rest.next();
            if (failed != null || waiter.number() <= synced) {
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
            streams.values().removeIf(Files::notExists);
            files.deleteBefore(streams.isEmpty() ? synced : streams.firstKey());
        }
    }

    /// Call once its groups have stopped. If their checkpoints hold all of it, nothing is left.
    @Override
    public void close() throws IOException {
        synchronized (streams) {
            files.close();
            if (streams.values().stream().allMatch(Files::notExists)) {
                Durable.deleteAtomically(
                        folder, folder.resolveSibling(folder.getFileName() + "-deleted"));
            }
        }
    }
}

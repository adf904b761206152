package io.coppice.datanode.segment;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// Bounds how many files are mapped, by unmapping those that have not been read lately. Any thread may call it.
final class MappingCache {
    /// A quarter of the mappings that Linux allows a process by default. A JVM that has none left cannot go on.
    static final MappingCache SHARED = new MappingCache(16_384);

    private final int capacity;
    private final SequencedSet<MappedFile> files = new LinkedHashSet<>();

    MappingCache(int capacity) {
        this.capacity = capacity;
    }

    synchronized int size() {
        return files.size();
    }

    boolean hasRoom() {
        return size() < capacity;
    }

    synchronized void add(MappedFile file) {
        files.add(file);
    }

    synchronized void remove(MappedFile file) {
        files.remove(file);
    }

    void shrink() {
        for (MappedFile victim = takeVictim(); victim != null; victim = takeVictim()) {
            victim.unmap();
        }
    }

    /// A file that was read since its last turn goes to the back of the queue.
    private synchronized @Nullable MappedFile takeVictim() {
        if (files.size() <= capacity) {
            return null;
        }
        for (int turns = files.size(); turns > 0 && files.getFirst().takeUsed(); turns--) {
            files.addLast(files.getFirst());
        }
        return files.removeFirst();
    }
}

package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.index.EntryRange;
import io.coppice.datanode.key.KeyRange;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/// One walk through an index that removes the entries which no version has. For one thread.
final class IndexSweep {
    private static final int PAGE_ENTRIES = 2048;

    private final StoredIndex index;
    private final long staleAtStart;
    private EntryRange unread;
    private long removed;

    IndexSweep(StoredIndex index) {
        this.index = index;
        staleAtStart = index.staleEntries();
        unread = index.space().entries(KeyRange.ALL);
    }

    StoredIndex index() {
        return index;
    }

    /// Sweeps a page, and returns whether there are more. Call it while nothing is being added.
    ///
    /// @param runs all the segments that have markers
    boolean step(RunSet runs) {
        List<byte[]> page = index.store().read(unread, false, PAGE_ENTRIES);
        BitSet needed = new BitSet();
        new EntryResolver(runs, requireNonNull(index.layout()))
                .resolve(page, _ -> true)
                .forEach(match -> needed.set(match.entry()));
        removed += page.size() - needed.cardinality();
        if (needed.cardinality() < page.size()) {
            index.store()
                    .remove(
                            IntStream.range(0, page.size())
                                    .filter(entry -> !needed.get(entry))
                                    .mapToObj(page::get)
                                    .toList());
        }
        if (page.size() < PAGE_ENTRIES) {
            index.noteSwept(staleAtStart, removed);
            return false;
        }
        unread = unread.past(page.getLast(), false);
        return true;
    }
}

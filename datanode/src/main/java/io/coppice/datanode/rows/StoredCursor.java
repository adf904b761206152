package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.index.EntryRange;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Walks the index store's entries for some runs. It reads them a page at a time, and so holds
/// nothing that would have to be closed.
final class StoredCursor implements KeyCursor {
    /// Pages start small, for a LIMIT, and double from there.
    private static final int FIRST_PAGE_ENTRIES = 16;

    private static final int MAX_PAGE_ENTRIES = 1024;

    private final RunSet runs;
    private final IndexLayout index;
    private final boolean backward;
    private final Predicate<? super StoredRow> wanted;
    private final EntryResolver resolver;

    private EntryRange unread;
    private int pageEntries = FIRST_PAGE_ENTRIES;
    private boolean exhausted;
    private List<byte[]> page = List.of();
    private long entriesBeforePage;
    private Iterator<EntryResolver.Match> matches = Collections.emptyIterator();
    private EntryResolver.@Nullable Match current;

    StoredCursor(
            RunSet runs,
            IndexLayout index,
            EntryRange range,
            boolean backward,
            Predicate<? super StoredRow> wanted) {
        this.runs = runs;
        this.index = index;
        this.backward = backward;
        this.wanted = wanted;
        unread = range;
        resolver = new EntryResolver(runs, index);
    }

    @Override
    public boolean next() {
        while (!matches.hasNext() && !exhausted) {
            readPage();
        }
        current = matches.hasNext() ? matches.next() : null;
        return current != null;
    }

    private void readPage() {
        entriesBeforePage += page.size();
        page = runs.read(index, unread, backward, pageEntries);
        exhausted = page.size() < pageEntries;
        if (!page.isEmpty()) {
            unread = unread.past(page.getLast(), backward);
        }
        pageEntries = Math.min(MAX_PAGE_ENTRIES, 2 * pageEntries);
        matches = resolver.resolve(page, wanted).iterator();
    }

    /// How many entries lie before the current one.
    long entriesPassed() {
        return entriesBeforePage + (current == null ? page.size() : current.entry());
    }

    /// The current entry and all after it.
    EntryRange rest() {
        if (current != null) {
            return unread.startingAt(page.get(current.entry()), backward);
        }
        return unread.from(unread.start(!backward), backward);
    }

    @Override
    public byte[] key() {
        return requireNonNull(current).key().toArray();
    }

    @Override
    public Version version() {
        return requireNonNull(current).version();
    }
}

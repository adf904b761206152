package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.key.KeyRange;
import io.coppice.engine.types.Bytes;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// One index's keys for the versions in a [RowBuffer]. One thread changes it; any may read it meanwhile.
final class BufferIndex {
    /// A reader that passes twice so many dead versions moves the dead prefix up, and leaves so many out of it for
    /// the readers whose snapshots are a little older.
    private static final int SPARED_ENTRIES = 16;

    /// @param first the key's first bytes, and `second` the next, which spare most comparisons a cache miss
    private record Entry(
            long first, long second, byte[] key, int arrival, @Nullable BufferedRow row)
            implements Comparable<Entry> {
        Entry(byte[] key, int arrival, @Nullable BufferedRow row) {
            this(wordAt(key, 0), wordAt(key, Long.BYTES), key, arrival, row);
        }

        private static long wordAt(byte[] key, int start) {
            long word = 0;
            for (int at = start; at < start + Long.BYTES; at++) {
                word = word << Byte.SIZE | (at < key.length ? Byte.toUnsignedLong(key[at]) : 0);
            }
            return word;
        }

        static Entry before(byte[] key) {
            return new Entry(key, -1, null);
        }

        BufferedRow version() {
            return requireNonNull(row);
        }

        @Override
        public int compareTo(Entry other) {
            if (first != other.first) {
                return Long.compareUnsigned(first, other.first);
            }
            if (second != other.second) {
                return Long.compareUnsigned(second, other.second);
            }
            int order = Arrays.compareUnsigned(key, other.key);
            return order != 0 ? order : Integer.compare(arrival, other.arrival);
        }
    }

    /// All the versions between two places had died by `stamp`. So the reader of a queue need not walk over the jobs
    /// that are done.
    private record DeadSpan(Entry low, Entry high, long stamp) {
        boolean contains(Entry place) {
            return low.compareTo(place) <= 0 && place.compareTo(high) <= 0;
        }
    }

    private final IndexKeyEncoder encoder;
    private final NavigableSet<Entry> entries = new ConcurrentSkipListSet<>();
    private volatile KeyBloom bloom = new KeyBloom(0);
    private volatile @Nullable DeadSpan dead;

    BufferIndex(IndexLayout index) {
        encoder = new IndexKeyEncoder(index);
    }

    /// @param values the same row, from wherever it is cheapest to read
    synchronized void add(BufferedRow row, BufferedRow values, int arrival) {
        byte[] key = encoder.keyIfAnyOf(values);
        if (key == null) {
            return;
        }
        if (bloom.isFull()) {
            KeyBloom larger = new KeyBloom(2 * bloom.count());
            entries.forEach(entry -> larger.add(Bytes.of(entry.key())));
            bloom = larger;
        }
        bloom.add(Bytes.of(key));
        Entry entry = new Entry(key, arrival, row);
        DeadSpan known = dead;
        if (known != null && known.contains(entry)) {
            dead = null;
        }
        entries.add(entry);
    }

    void remove(BufferedRow row, int arrival) {
        byte[] key = encoder.keyIfAnyOf(row);
        if (key != null) {
            entries.remove(new Entry(key, arrival, row));
        }
    }

    /// Call it when dead versions come back.
    void forgetDeaths() {
        dead = null;
    }

    /// The version with the greatest key in a range, and of those the newest, that passes a test.
    @Nullable Version findLast(KeyRange range, Predicate<Version> test) {
        if (!bloom.mayHaveAny(range)) {
            return null;
        }
        Entry entry = entries.lower(Entry.before(range.high()));
        while (entry != null && Arrays.compareUnsigned(entry.key(), range.low()) >= 0) {
            if (test.test(entry.version())) {
                return entry.version();
            }
            entry = entries.lower(entry);
        }
        return null;
    }

    /// The versions in a range, but perhaps not those that had died by a stamp.
    KeyCursor cursor(KeyRange range, boolean backward, long stamp) {
        Iterator<Entry> walk = walk(range, backward, usableSpan(range, backward, stamp));
        return new KeyCursor() {
            private @Nullable Entry current;

            @Override
            public boolean next() {
                boolean first = current == null;
                int passed = 0;
                Entry next = walk.hasNext() ? walk.next() : null;
                for (; next != null && next.version().died() <= stamp; passed++) {
                    next = walk.hasNext() ? walk.next() : null;
                }
                if (first && passed >= 2 * SPARED_ENTRIES) {
                    extendSpan(range, backward, stamp, passed - SPARED_ENTRIES);
                }
                current = next == null ? current : next;
                return next != null;
            }

            @Override
            public byte[] key() {
                return requireNonNull(current).key();
            }

            @Override
            public Version version() {
                return requireNonNull(current).version();
            }
        };
    }

    private @Nullable DeadSpan usableSpan(KeyRange range, boolean backward, long stamp) {
        DeadSpan known = dead;
        return known != null && known.stamp() <= stamp && known.contains(startOf(range, backward))
                ? known
                : null;
    }

    /// @param skipped has the start of the range
    private Iterator<Entry> walk(KeyRange range, boolean backward, @Nullable DeadSpan skipped) {
        Entry low = skipped == null || backward ? Entry.before(range.low()) : skipped.high();
        Entry high = skipped == null || !backward ? Entry.before(range.high()) : skipped.low();
        if (low.compareTo(high) >= 0 || !bloom.mayHaveAny(range)) {
            return Collections.emptyIterator();
        }
        NavigableSet<Entry> rest = entries.subSet(low, false, high, false);
        return backward ? rest.descendingIterator() : rest.iterator();
    }

    /// It walks again under the lock, since an entry may have been added behind the reader.
    private synchronized void extendSpan(KeyRange range, boolean backward, long stamp, int count) {
        DeadSpan known = usableSpan(range, backward, stamp);
        Iterator<Entry> walk = walk(range, backward, known);
        long latest = known == null ? Deletes.LONG_AGO : known.stamp();
        Entry end = null;
        for (int passed = 0; passed < count && walk.hasNext(); passed++) {
            Entry next = walk.next();
            if (next.version().died() > stamp) {
                break;
            }
            latest = Math.max(latest, next.version().died());
            end = next;
        }
        if (end != null) {
            Entry start = startOf(range, backward);
            dead = backward ? new DeadSpan(end, start, latest) : new DeadSpan(start, end, latest);
        }
    }

    private static Entry startOf(KeyRange range, boolean backward) {
        return Entry.before(backward ? range.high() : range.low());
    }
}

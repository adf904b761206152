package io.coppice.datanode.rows;

import io.coppice.datanode.index.EntryRange;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Remembers where the live entries of a range begin, so that the reader of a queue does not walk
/// over all the jobs that are done. It holds until a run is added. Any thread may call it.
final class DeadPrefixes {
    private static final int LEAST_ENTRIES = 8;
    private static final int MAX_RANGES = 256;

    private record Start(ByteBuffer boundary, boolean backward) {}

    /// @param stamp all the versions before `end` had died by it
    /// @param earlier for readers whose snapshots are a little older
    private record Prefix(byte[] end, long stamp, @Nullable Prefix earlier) {}

    private final Map<Start, Prefix> known = new ConcurrentHashMap<>(0);

    /// What a reader at a stamp must read of a range.
    EntryRange skip(EntryRange range, boolean backward, long stamp) {
        Prefix prefix = known.isEmpty() ? null : known.get(startOf(range, backward));
        while (prefix != null && prefix.stamp() > stamp) {
            prefix = prefix.earlier();
        }
        return prefix == null ? range : range.from(prefix.end(), backward);
    }

    /// @param cursor at the first version of the range that had not died by `stamp`, or at its end
    void learn(EntryRange range, boolean backward, long stamp, StoredCursor cursor) {
        if (cursor.entriesPassed() >= LEAST_ENTRIES) {
            if (known.size() >= MAX_RANGES) {
                known.clear();
            }
            byte[] end = cursor.rest().start(backward);
            known.compute(
                    startOf(range, backward),
                    (_, last) ->
                            new Prefix(
                                    end,
                                    stamp,
                                    last == null
                                            ? null
                                            : new Prefix(last.end(), last.stamp(), null)));
        }
    }

    void clear() {
        known.clear();
    }

    private static Start startOf(EntryRange range, boolean backward) {
        return new Start(ByteBuffer.wrap(range.start(backward)), backward);
    }
}

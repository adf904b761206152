package io.coppice.datanode.rows;

import io.coppice.datanode.key.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A buffer and a list of runs that together hold each version once.
///
/// Flushes and merges make a new set, so whoever holds this one keeps a whole picture. Rows may still
/// be added to it and marked dead, but only at stamps that its readers do not see.
public final class RowSet implements AutoCloseable {
    private final RowBuffer buffer;
    private final RunSet runs;
    private final AtomicInteger holders = new AtomicInteger(1);

    RowSet(RowBuffer buffer, RunSet runs) {
        this.buffer = buffer;
        this.runs = runs;
        runs().forEach(run -> run.file().retain());
    }

    public RowBuffer buffer() {
        return buffer;
    }

    /// Oldest first.
    public List<Run> runs() {
        return runs.runs();
    }

    RunSet runSet() {
        return runs;
    }

    /// The version of a row that has not died, if there is one.
    public @Nullable Version live(long id) {
        return liveBornBefore(id, Long.MAX_VALUE);
    }

    /// [#live], which need not look for a version born at `stamp` or later.
    public @Nullable Version liveBornBefore(long id, long stamp) {
        BufferedRow recent = buffer.newest(id);
        if (recent != null && !recent.isDead()) {
            return recent;
        }
        // Oldest first: most rows are in the large runs, whose ids need no search.
        for (Run run : runs.near(id)) {
            StoredRow stored = run.stamp() < stamp ? run.live(id) : null;
            if (stored != null) {
                return stored;
            }
        }
        return null;
    }

    /// The version of a row that is visible at a stamp, if there is one.
    public @Nullable Version visible(long id, long stamp) {
        for (BufferedRow row = buffer.newest(id); row != null; row = row.older) {
            if (row.isVisibleAt(stamp)) {
                return row;
            }
        }
        return runs.near(id).stream()
                .flatMap(
                        run ->
                                Arrays.stream(run.positionsOf(id))
                                        .mapToObj(position -> new StoredRow(run, position)))
                .filter(version -> version.isVisibleAt(stamp))
                .findFirst()
                .orElse(null);
    }

    /// Every version, dead ones included.
    public Stream<Version> versions() {
        return Stream.concat(runs().stream().flatMap(Run::versions), buffer.rows().stream());
    }

    /// The versions that were born or have died after one stamp and by another.
    public Stream<Version> changedBetween(long after, long upTo) {
        return Stream.concat(
                runs().stream().flatMap(run -> run.changedBetween(after, upTo)),
                buffer.rows().stream().filter(row -> row.changedBetween(after, upTo)));
    }

    /// The versions born at a stamp.
    public Stream<Version> bornAt(long stamp) {
        List<BufferedRow> recent = buffer.rowsSince(stamp);
        return Stream.concat(
                        runs().stream()
                                .filter(run -> run.newestBirth() >= stamp)
                                .flatMap(Run::versions),
                        recent.stream())
                .filter(version -> version.born() == stamp);
    }

    /// Builds what an index lacks for these rows, so that a later lookup need not.
    ///
    /// @return false if the disk has no room for it all
    public boolean prepare(IndexLayout index) {
        return runs.cover(index).isEmpty();
    }

    /// Cursors that together give every version whose key is in a range, but may leave out those
    /// that had died by a stamp.
    public List<KeyCursor> cursors(
            IndexLayout index, KeyRange range, boolean backward, long stamp) {
        List<KeyCursor> cursors = runs.cursors(index, range, backward, stamp);
        cursors.add(buffer.cursor(index, range, backward, stamp));
        return cursors;
    }

    /// Some version whose key is in a range and which passes a test, if there is one. The newest are
    /// tried first, since a hot row has many dead versions before its live one.
    public @Nullable Version find(IndexLayout index, KeyRange range, Predicate<Version> test) {
        Version found = buffer.find(index, range, test);
        return found != null ? found : runs.find(index, range, test);
    }

    boolean tryRetain() {
        return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    @Override
    public void close() {
        if (holders.decrementAndGet() == 0) {
            runs().forEach(run -> run.file().release());
        }
    }
}

package io.coppice.coordinator.system;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.QueryProfile.ScanProfile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// What one coordinator's statements have cost, summed over those that differ only in their literals.
public final class StatementStatistics {
    private static final int MAX_STATEMENTS = 5000;
    private static final int MAX_TEXT_LENGTH = 2000;
    private static final int RECENT_TEXTS = 1024;
    private static final List<Counter> COUNTERS = List.of(Counter.values());

    /// No statement can hold this character.
    private static final String MASK = "\0";

    private static final Pattern MASKS = Pattern.compile(MASK);

    /// A column of `coppice.stat_statements` that is summed over scans.
    public enum Counter {
        SHARDS_QUERIED,
        SEGMENTS_TOTAL,
        SEGMENTS_READ,
        CHUNKS_TOTAL,
        CHUNKS_READ,
        CHUNKS_ANSWERED,
        CHUNKS_SKIPPED,
        SKIPPED_BY_MIN_MAX,
        SKIPPED_BY_BLOOM,
        SKIPPED_BY_TOP_K,
        SKIPPED_BY_JOIN,
        SKIPPED_BY_LIMIT,
        ROWS_SCANNED,
        ROWS_MATCHED,
        ROWS_BUFFERED;

        public long of(ScanProfile scan) {
            return switch (this) {
                case SHARDS_QUERIED -> 1;
                case SEGMENTS_TOTAL -> scan.segments();
                case SEGMENTS_READ -> scan.segmentsRead();
                case CHUNKS_TOTAL -> scan.chunks();
                case CHUNKS_READ -> scan.read();
                case CHUNKS_ANSWERED -> scan.answered();
                case CHUNKS_SKIPPED -> scan.chunks() - scan.read() - scan.answered();
                case SKIPPED_BY_MIN_MAX -> scan.skippedByMinMax();
                case SKIPPED_BY_BLOOM -> scan.skippedByBloom();
                case SKIPPED_BY_TOP_K -> scan.skippedByTopK();
                case SKIPPED_BY_JOIN -> scan.skippedByJoin();
                case SKIPPED_BY_LIMIT -> scan.skippedByLimit();
                case ROWS_SCANNED -> scan.scannedRows();
                case ROWS_MATCHED -> scan.matchedRows();
                case ROWS_BUFFERED -> scan.bufferedRows();
            };
        }
    }

    /// @param query with [#MASK] for each literal
    public record Key(long database, long role, String query) {
        /// @param placeholder gives the text for each literal in turn
        public String text(Supplier<String> placeholder) {
            return MASKS.matcher(query)
                    .replaceAll(_ -> Matcher.quoteReplacement(placeholder.get()));
        }
    }

    /// How long some calls took, in milliseconds.
    public record Timing(long calls, double total, double min, double max, double sumOfSquares) {
        static Timing of(double millis) {
            return new Timing(1, millis, millis, millis, millis * millis);
        }

        Timing plus(Timing other) {
            return new Timing(
                    calls + other.calls,
                    total + other.total,
                    Math.min(min, other.min),
                    Math.max(max, other.max),
                    sumOfSquares + other.sumOfSquares);
        }

        public double mean() {
            return total / calls;
        }

        public double deviation() {
            return Math.sqrt(Math.max(0, sumOfSquares / calls - mean() * mean()));
        }
    }

    /// @param counts by [Counter]
    public record Totals(Key key, Timing timing, long rows, long[] counts) {
        Totals plus(Totals other) {
            long[] sums = new long[counts.length];
            Arrays.setAll(sums, i -> counts[i] + other.counts[i]);
            return new Totals(key, timing.plus(other.timing), rows + other.rows, sums);
        }
    }

    private record Masked(String text, String query) {}

    private final Map<Key, AtomicReference<Totals>> byStatement =
            Caffeine.newBuilder()
                    .maximumSize(MAX_STATEMENTS)
                    .executor(Runnable::run)
                    .<Key, AtomicReference<Totals>>build()
                    .asMap();

    /// A prepared statement comes again and again with one text, which need be masked only once.
    private final AtomicReferenceArray<@Nullable Masked> recent =
            new AtomicReferenceArray<>(RECENT_TEXTS);

    public void record(
            long database, long role, String text, long nanos, long rows, QueryProfile profile) {
        long[] counts = new long[COUNTERS.size()];
        for (ScanProfile scan : profile.eachScan()) {
            for (int i = 0; i < counts.length; i++) {
                counts[i] += COUNTERS.get(i).of(scan);
            }
        }
        Key key = new Key(database, role, withoutLiterals(text));
        Totals call = new Totals(key, Timing.of(nanos / 1e6), rows, counts);
        // To the cache this is mostly a read, which takes no lock.
        AtomicReference<Totals> known = byStatement.get(key);
        known = known != null ? known : byStatement.putIfAbsent(key, new AtomicReference<>(call));
        if (known != null) {
            known.accumulateAndGet(call, Totals::plus);
        }
    }

    private String withoutLiterals(String text) {
        int slot = Math.floorMod(text.hashCode(), RECENT_TEXTS);
        Masked known = recent.get(slot);
        if (known != null && known.text().equals(text)) {
            return known.query();
        }
        String query = LiteralMask.apply(text, MASK);
        query = query.substring(0, Math.min(query.length(), MAX_TEXT_LENGTH));
        if (text.length() <= MAX_TEXT_LENGTH) {
            recent.set(slot, new Masked(text, query));
        }
        return query;
    }

    public List<Totals> totals() {
        return byStatement.values().stream().map(AtomicReference::get).toList();
    }

    public void reset() {
        byStatement.clear();
    }
}

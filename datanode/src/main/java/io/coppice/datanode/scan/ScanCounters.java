package io.coppice.datanode.scan;

import io.coppice.datanode.segment.Segment;
import io.coppice.engine.plan.QueryProfile;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What one run of a scan read and left unread. Any of its threads may count.
final class ScanCounters {
    /// What became of a chunk. One that meets none of these was left because enough rows had come.
    enum ChunkOutcome {
        READ,
        ANSWERED,
        SKIPPED_BY_MIN_MAX,
        SKIPPED_BY_BLOOM,
        SKIPPED_BY_TOP_K,
        SKIPPED_BY_JOIN
    }

    private final long[] fates = new long[ChunkOutcome.values().length];
    private final Set<Segment> segmentsRead = new HashSet<>();
    private long segments;
    private long chunks;
    private long chunksWithFate;
    private long scannedRows;
    private long matchedRows;
    private long bufferedRows;
    private long pruningNanos;
    private @Nullable String projection;

    synchronized void countSegment(int chunkCount) {
        segments++;
        chunks += chunkCount;
    }

    /// A chunk in which an index has no row is no part of the scan.
    synchronized void uncountChunk() {
        chunks--;
    }

    synchronized void count(ChunkOutcome fate, int chunkCount) {
        fates[fate.ordinal()] += chunkCount;
        chunksWithFate += chunkCount;
    }

    synchronized void countRead(Segment segment) {
        segmentsRead.add(segment);
        count(ChunkOutcome.READ, 1);
    }

    synchronized void countRows(int scanned, int matched) {
        scannedRows += scanned;
        matchedRows += matched;
    }

    synchronized void countBuffered(int rows) {
        bufferedRows += rows;
    }

    synchronized void countPruning(long nanos) {
        pruningNanos += nanos;
    }

    synchronized void useProjection(String name) {
        projection = name;
    }

    synchronized QueryProfile.ScanProfile profile() {
        return new QueryProfile.ScanProfile(
                segments,
                segmentsRead.size(),
                chunks,
                fates[ChunkOutcome.READ.ordinal()],
                fates[ChunkOutcome.ANSWERED.ordinal()],
                fates[ChunkOutcome.SKIPPED_BY_MIN_MAX.ordinal()],
                fates[ChunkOutcome.SKIPPED_BY_BLOOM.ordinal()],
                fates[ChunkOutcome.SKIPPED_BY_TOP_K.ordinal()],
                fates[ChunkOutcome.SKIPPED_BY_JOIN.ordinal()],
                chunks - chunksWithFate,
                scannedRows,
                matchedRows,
                bufferedRows,
                pruningNanos,
                projection);
    }
}

package io.coppice.datanode.rows;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentColumn;
import io.coppice.engine.inverted.TokenQuery;
import io.coppice.engine.plan.StoredColumn;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A segment as part of a set of rows: when its rows were born, and which have died.
public final class Run {
    /// In place of a stamp: each row has its own, in the segment's `ROW_VERSION` column.
    public static final long STAMP_PER_ROW = -1;

    private static final int[] NOWHERE = {};

    private final SegmentFile file;
    private final long stamp;
    private final List<Integer> sortedBy;
    private final Deletes deletes;
    private final long newestBirth;

    /// The rows born after this stamp have been undone.
    private long undoneAfter = Long.MAX_VALUE;

    /// @param sortedBy the ids of the columns that its rows are in the order of
    public Run(SegmentFile file, long stamp, List<Integer> sortedBy) {
        this.file = file;
        this.stamp = stamp;
        this.sortedBy = sortedBy;
        deletes = new Deletes(file.segment().chunkCount());
        newestBirth =
                stamp != STAMP_PER_ROW ? stamp : (Long) requireNonNull(births().summary().max());
    }

    public SegmentFile file() {
        return file;
    }

    public Segment segment() {
        return file.segment();
    }

    public long stamp() {
        return stamp;
    }

    public List<Integer> sortedBy() {
        return sortedBy;
    }

    public Deletes deletes() {
        return deletes;
    }

    public long newestBirth() {
        return newestBirth;
    }

    public long oldestBirth() {
        return stamp != STAMP_PER_ROW ? stamp : (Long) requireNonNull(births().summary().min());
    }

    public int liveRows() {
        return segment().rowCount() - deletes.count();
    }

    Stream<Version> versions() {
        return IntStream.range(0, segment().rowCount())
                .mapToObj(position -> new StoredRow(this, position));
    }

    /// The versions that were born or have died after one stamp and by another.
    Stream<Version> changedBetween(long after, long upTo) {
        return IntStream.range(0, segment().chunkCount())
                .boxed()
                .flatMap(chunk -> changedIn(chunk, after, upTo));
    }

    private Stream<Version> changedIn(int chunk, long after, long upTo) {
        if (Arrays.equals(deletes.deadAt(chunk, after), deletes.deadAt(chunk, upTo))
                && (newestBirth <= after
                        || (stamp == STAMP_PER_ROW
                                && (Long) requireNonNull(births().summary(chunk).max())
                                        <= after))) {
            return Stream.empty();
        }
        return IntStream.range(0, segment().rowsIn(chunk))
                .<Version>mapToObj(row -> new StoredRow(this, chunk * Segment.CHUNK_ROWS + row))
                .filter(version -> version.changedBetween(after, upTo));
    }

    long born(int position) {
        return stamp != STAMP_PER_ROW ? stamp : births().longAt(position);
    }

    /// Brings back the rows that died after a stamp, and hides for good those born after it.
    void undoAfter(long kept) {
        deletes.undoAfter(kept);
        if (Math.min(newestBirth, undoneAfter) > kept) {
            int[] unborn =
                    IntStream.range(0, segment().rowCount())
                            .filter(position -> born(position) > kept && !deletes.isDead(position))
                            .toArray();
            deletes.mark(Deletes.LONG_AGO, unborn);
            undoneAfter = kept;
        }
    }

    /// The rows of a chunk that are unborn or dead at `at`, or null for none. The bitmap may be shared.
    public long @Nullable [] hiddenAt(int chunk, long at) {
        long[] dead = deletes.deadAt(chunk, at);
        if (newestBirth <= at
                || (stamp == STAMP_PER_ROW
                        && (Long) requireNonNull(births().summary(chunk).max()) <= at)) {
            return dead;
        }
        long[] hidden = Deletes.copyOf(dead);
        for (int row = 0; row < segment().rowsIn(chunk); row++) {
            if (born(chunk * Segment.CHUNK_ROWS + row) > at) {
                Deletes.set(hidden, row);
            }
        }
        return hidden;
    }

    /// The positions of the versions that have such a token, or null if that is not known.
    public @Nullable RoaringBitmap rowsWith(IndexLayout index, TokenQuery.Has token) {
        return file.indexes().rowsWith(index, file, token).orElse(null);
    }

    /// The positions of its versions of a row.
    int[] positionsOf(long id) {
        return file.ids().mayContain(id) ? segment().positionsOf(id) : NOWHERE;
    }

    @Nullable StoredRow live(long id) {
        for (int position : positionsOf(id)) {
            if (!deletes.isDead(position)) {
                return new StoredRow(this, position);
            }
        }
        return null;
    }

    private SegmentColumn births() {
        return requireNonNull(segment().column(StoredColumn.ROW_VERSION.id()));
    }
}

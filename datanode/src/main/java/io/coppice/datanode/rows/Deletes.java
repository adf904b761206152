package io.coppice.datanode.rows;

import io.coppice.datanode.segment.Segment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/// Which rows of a segment have died, and when. One thread changes it; any may read it meanwhile.
///
/// Each chunk has a bitmap of all its dead rows, which is what nearly every reader wants, and a list
/// of the deaths that some snapshot may still be too old to see.
public final class Deletes {
    /// The stamp of a death that every snapshot sees.
    public static final long LONG_AGO = 0;

    private static final int WORDS = Segment.CHUNK_ROWS / Long.SIZE;

    /// The rows that died at one stamp, as they are stored.
    public record DeletedRows(long stamp, int[] positions) {}

    /// @param rows rising
    /// @param latest the greatest stamp of this mark and the older ones; commits apply out of order
    private record Mark(long stamp, long latest, char[] rows, @Nullable Mark older) {
        static Mark onto(@Nullable Mark older, long stamp, char[] rows) {
            return new Mark(
                    stamp, older == null ? stamp : Math.max(stamp, older.latest), rows, older);
        }
    }

    private record Chunk(long[] dead, int count, @Nullable Mark marks) {}

    private final AtomicReferenceArray<@Nullable Chunk> chunks;

    Deletes(int chunkCount) {
        chunks = new AtomicReferenceArray<>(chunkCount);
    }

    public static boolean isSet(long @Nullable [] bitmap, int row) {
        return bitmap != null && (bitmap[row / Long.SIZE] & (1L << row)) != 0;
    }

    public static void set(long[] bitmap, int row) {
        bitmap[row / Long.SIZE] |= 1L << row;
    }

    /// A bitmap of one chunk that may be changed, with the bits of `original`.
    public static long[] copyOf(long @Nullable [] original) {
        return original == null ? new long[WORDS] : original.clone();
    }

    /// Records the deaths of live rows. `positions` are sorted in place.
    public void mark(long stamp, int[] positions) {
        Arrays.sort(positions);
        int from = 0;
        while (from < positions.length) {
            int chunk = positions[from] / Segment.CHUNK_ROWS;
            int to = from;
            while (to < positions.length && positions[to] / Segment.CHUNK_ROWS == chunk) {
                to++;
            }
            char[] rows = new char[to - from];
            for (int i = 0; i < rows.length; i++) {
                rows[i] = (char) (positions[from + i] % Segment.CHUNK_ROWS);
            }
            mark(chunk, stamp, rows);
            from = to;
        }
    }

    private void mark(int chunk, long stamp, char[] rows) {
        Chunk old = chunks.get(chunk);
        long[] dead = copyOf(old == null ? null : old.dead());
        for (char row : rows) {
            set(dead, row);
        }
        Mark marks = old == null ? null : old.marks();
        chunks.set(
                chunk,
                new Chunk(
                        dead,
                        (old == null ? 0 : old.count()) + rows.length,
                        stamp == LONG_AGO ? marks : Mark.onto(marks, stamp, rows)));
    }

    boolean isDead(int position) {
        Chunk chunk = chunks.get(position / Segment.CHUNK_ROWS);
        return chunk != null && isSet(chunk.dead(), position % Segment.CHUNK_ROWS);
    }

    boolean isDeadAt(int position, long stamp) {
        Chunk state = chunks.get(position / Segment.CHUNK_ROWS);
        int row = position % Segment.CHUNK_ROWS;
        if (state == null || !isSet(state.dead(), row)) {
            return false;
        }
        for (Mark mark = state.marks();
                mark != null && mark.latest() > stamp;
                mark = mark.older()) {
            if (mark.stamp() > stamp && Arrays.binarySearch(mark.rows(), (char) row) >= 0) {
                return false;
            }
        }
        return true;
    }

    /// The rows of a chunk that had died by `stamp`, or null for none. The bitmap is shared.
    public long @Nullable [] deadAt(int chunk, long stamp) {
        Chunk state = chunks.get(chunk);
        if (state == null || state.marks() == null || state.marks().latest() <= stamp) {
            return state == null ? null : state.dead();
        }
        long[] dead = state.dead().clone();
        int count = state.count();
        for (Mark mark = state.marks();
                mark != null && mark.latest() > stamp;
                mark = mark.older()) {
            if (mark.stamp() > stamp) {
                count -= mark.rows().length;
                for (char row : mark.rows()) {
                    dead[row / Long.SIZE] &= ~(1L << row);
                }
            }
        }
        return count == 0 ? null : dead;
    }

    /// How many rows have died, at any stamp.
    public int count() {
        int count = 0;
        for (int chunk = 0; chunk < chunks.length(); chunk++) {
            Chunk state = chunks.get(chunk);
            count += state == null ? 0 : state.count();
        }
        return count;
    }

    /// How many rows had died by `stamp`.
    public int countAt(long stamp) {
        int count = count();
        for (int chunk = 0; chunk < chunks.length(); chunk++) {
            count -= marksAfter(chunk, stamp).stream().mapToInt(mark -> mark.rows().length).sum();
        }
        return count;
    }

    /// Forgets when the deaths up to `horizon` happened.
    public void forgetUpTo(long horizon) {
        for (int chunk = 0; chunk < chunks.length(); chunk++) {
            Chunk state = chunks.get(chunk);
            if (state != null && state.marks() != null) {
                Mark kept = null;
                for (Mark mark : marksAfter(chunk, horizon).reversed()) {
                    kept = Mark.onto(kept, mark.stamp(), mark.rows());
                }
                chunks.set(chunk, new Chunk(state.dead(), state.count(), kept));
            }
        }
    }

    /// Brings back the rows that died after `stamp`.
    void undoAfter(long stamp) {
        for (int chunk = 0; chunk < chunks.length(); chunk++) {
            Chunk state = chunks.get(chunk);
            Mark kept = state == null ? null : state.marks();
            if (kept == null || kept.latest() <= stamp) {
                continue;
            }
            long[] dead = deadAt(chunk, stamp);
            List<Mark> ofOuterStatements = new ArrayList<>();
            for (; kept != null && kept.latest() > stamp; kept = kept.older()) {
                if (kept.stamp() <= stamp) {
                    ofOuterStatements.add(kept);
                }
            }
            for (Mark mark : ofOuterStatements.reversed()) {
                kept = Mark.onto(kept, mark.stamp(), mark.rows());
            }
            chunks.set(
                    chunk,
                    dead == null
                            ? null
                            : new Chunk(dead, BitSet.valueOf(dead).cardinality(), kept));
        }
    }

    /// All deaths, those up to `horizon` under the stamp [#LONG_AGO].
    public List<DeletedRows> list(long horizon) {
        List<DeletedRows> all = new ArrayList<>();
        for (int chunk = 0; chunk < chunks.length(); chunk++) {
            int base = chunk * Segment.CHUNK_ROWS;
            long[] old = deadAt(chunk, horizon);
            if (old != null) {
                all.add(
                        new DeletedRows(
                                LONG_AGO,
                                BitSet.valueOf(old).stream().map(row -> base + row).toArray()));
            }
            for (Mark mark : marksAfter(chunk, horizon).reversed()) {
                all.add(
                        new DeletedRows(
                                mark.stamp(),
                                IntStream.range(0, mark.rows().length)
                                        .map(i -> base + mark.rows()[i])
                                        .toArray()));
            }
        }
        return all;
    }

    private List<Mark> marksAfter(int chunk, long stamp) {
        Chunk state = chunks.get(chunk);
        List<Mark> found = new ArrayList<>();
        for (Mark mark = state == null ? null : state.marks();
                mark != null && mark.latest() > stamp;
                mark = mark.older()) {
            if (mark.stamp() > stamp) {
                found.add(mark);
            }
        }
        return found;
    }

    /// The positions of all dead rows.
    public int[] positions() {
        return list(Long.MAX_VALUE).stream()
                .flatMapToInt(deaths -> Arrays.stream(deaths.positions()))
                .toArray();
    }

    /// Positions in the portable form of a Roaring bitmap.
    public static byte[] pack(int[] positions) {
        RoaringBitmap bitmap = RoaringBitmap.bitmapOf(positions);
        bitmap.runOptimize();
        ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
        bitmap.serialize(bytes);
        return bytes.array();
    }

    public static int[] unpack(byte[] bytes) {
        return new ImmutableRoaringBitmap(ByteBuffer.wrap(bytes)).toArray();
    }
}

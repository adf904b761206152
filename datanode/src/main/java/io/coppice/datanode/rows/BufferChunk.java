package io.coppice.datanode.rows;

import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.Summary;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One batch of a buffer's rows, all of one shape, in vectors that only grow. What has been written never
/// changes, so readers use the arrays in place. One thread adds to it; any may read it meanwhile.
public final class BufferChunk implements RowVectors {
    private final List<Integer> columnIds;
    private final SqlType[] types;
    private final VectorBuilder[] columns;
    private final int[] chosen = new int[1];
    private BufferedRow[] rows = new BufferedRow[1];
    private int size;
    private int undone;
    private long bytes;
    private long newestBirth;
    private volatile long earliestDeath = BufferedRow.ALIVE;

    /// Null from a write until the next read.
    private volatile @Nullable Batch published;

    /// Of each column's first rows. Scans make and extend them, so they cost a write nothing; and they may race
    /// to do so, since any of their results is right.
    private final @Nullable Summary[] summaries;

    /// By the oid of the index.
    private final Map<Long, SoftReference<BufferPostings>> postings = new ConcurrentHashMap<>(0);

    /// An empty chunk for rows like these.
    BufferChunk(RowVectors shape) {
        columnIds = shape.columnIds();
        types = new SqlType[columnIds.size() + 1];
        columns = new VectorBuilder[types.length];
        summaries = new Summary[types.length];
        Batch batch = shape.batch();
        for (int place = 0; place < types.length; place++) {
            types[place] = batch.column(place).type();
            columns[place] = VectorBuilder.of(types[place]);
        }
    }

    /// Whether it has room, and their shape. A column that was rolled back leaves its id to another type.
    boolean takes(RowVectors source) {
        if (size == Batch.TARGET_ROWS
                || bytes >= Batch.TARGET_BYTES
                || !columnIds.equals(source.columnIds())) {
            return false;
        }
        Batch batch = source.batch();
        for (int place = 0; place < types.length; place++) {
            if (!types[place].equals(batch.column(place).type())) {
                return false;
            }
        }
        return true;
    }

    /// Returns its own copy of the version.
    synchronized BufferedRow append(BufferedRow row, long rowBytes) {
        Batch source = row.vectors().batch();
        chosen[0] = row.position();
        for (int place = 0; place < columns.length; place++) {
            columns[place].append(source.column(place), chosen, 1);
        }
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, size * 2);
        }
        BufferedRow copy = new BufferedRow(this, size, row.id(), row.born());
        if (row.isDead()) {
            copy.setDied(row.died());
        }
        rows[size++] = copy;
        bytes += rowBytes;
        newestBirth = Math.max(newestBirth, row.born());
        published = null;
        return copy;
    }

    void noteDeath(long stamp) {
        if (stamp < earliestDeath) {
            earliestDeath = stamp;
        }
    }

    /// Counts a row that has been undone, and says whether all have.
    boolean noteUndone() {
        return ++undone == size;
    }

    long estimatedBytes() {
        return bytes;
    }

    @Override
    public List<Integer> columnIds() {
        return columnIds;
    }

    @Override
    public Batch batch() {
        Batch known = published;
        return known != null ? known : publish();
    }

    private synchronized Batch publish() {
        Vector[] vectors = new Vector[columns.length];
        Arrays.setAll(vectors, place -> columns[place].build());
        Batch batch = new Batch(size, vectors);
        published = batch;
        return batch;
    }

    synchronized Prefix prefix() {
        return new Prefix(batch(), Arrays.asList(rows).subList(0, size), newestBirth);
    }

    /// The rows that a chunk had at some moment, dead ones included.
    public final class Prefix {
        private final Batch batch;
        private final List<BufferedRow> versions;
        private final long lastBirth;

        private Prefix(Batch batch, List<BufferedRow> versions, long lastBirth) {
            this.batch = batch;
            this.versions = versions;
            this.lastBirth = lastBirth;
        }

        public List<BufferedRow> rows() {
            return versions;
        }

        /// True only if all its rows are visible at a stamp.
        public boolean isWhollyVisibleAt(long stamp) {
            return lastBirth <= stamp && earliestDeath > stamp;
        }

        /// Its vectors themselves.
        ///
        /// @param wanted may include `ROW_ID`
        public Batch read(List<StoredColumn> wanted) {
            Vector[] vectors = new Vector[wanted.size()];
            Arrays.setAll(vectors, i -> column(batch, wanted.get(i)));
            return new Batch(batch.size(), vectors);
        }

        /// The rows that have a token which starts with `start`.
        public RoaringBitmap rowsWith(IndexLayout index, Bytes start) {
            SoftReference<BufferPostings> held = postings.get(index.oid());
            BufferPostings known = held == null ? null : held.get();
            if (known == null) {
                known = new BufferPostings(index);
                postings.put(index.oid(), new SoftReference<>(known));
            }
            return known.rowsWith(this, start).selectRange(0, batch.size());
        }

        public Summary summary(StoredColumn column) {
            int place = placeOf(column);
            if (place < 0) {
                return Summary.ofConstant(column.type(), column.absentValue(), batch.size());
            }
            Summary known = summaries[place];
            if (known != null && known.rows() == batch.size()) {
                return known;
            }
            Vector values = column(batch, column);
            if (known != null && known.rows() > batch.size()) {
                return Summary.of(values, batch.size());
            }
            Summary all =
                    known == null ? Summary.of(values, batch.size()) : extended(known, values);
            summaries[place] = all;
            return all;
        }

        private Summary extended(Summary known, Vector values) {
            int[] rest = Rows.range((int) known.rows(), batch.size());
            Vector added = new VectorBuffer().gather(values, rest, rest.length);
            return known.merge(values.type(), Summary.of(added, rest.length));
        }
    }
}

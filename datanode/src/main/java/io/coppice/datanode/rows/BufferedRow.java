package io.coppice.datanode.rows;

import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Footprint;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.ObjectVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A version in a buffer, or on its way into one. Its values are a row of vectors that it shares.
public final class BufferedRow implements Version {
    public static final long ALIVE = Long.MAX_VALUE;

    /// For this object, and its entries in the buffer's maps.
    private static final int OVERHEAD_BYTES = 200;

    /// With the room that a growing vector has to spare.
    private static final int VALUE_BYTES = 16;

    private record Borrowed(List<Integer> columnIds, Batch batch) implements RowVectors {}

    private final RowVectors vectors;
    private final int position;
    private final long id;
    private final long born;
    private volatile long died = ALIVE;

    /// The version before this one in the same buffer.
    volatile @Nullable BufferedRow older;

    BufferedRow(RowVectors vectors, int position, long id, long born) {
        this.vectors = vectors;
        this.position = position;
        this.id = id;
        this.born = born;
    }

    /// A row of a batch that has the columns with these rising ids, and then `ROW_ID`. It is valid as long as
    /// the batch is; a buffer makes its own copy.
    public static BufferedRow of(List<Integer> columnIds, Batch rows, int row, long born) {
        long id = ((LongVector) rows.column(columnIds.size())).values()[row];
        return new BufferedRow(new Borrowed(columnIds, rows), row, id, born);
    }

    /// The rows as a batch, which may share their arrays. `columns` may include `ROW_ID` and `ROW_VERSION`.
    public static Batch toBatch(List<BufferedRow> rows, List<StoredColumn> columns) {
        if (!rows.isEmpty() && endOfStretch(rows, 0) == rows.size()) {
            return stretchToBatch(rows, columns);
        }
        BatchBuilder all = new BatchBuilder(TableLayout.typesOf(columns));
        for (int from = 0; from < rows.size(); ) {
            int to = endOfStretch(rows, from);
            all.append(stretchToBatch(rows.subList(from, to), columns));
            from = to;
        }
        return all.build();
    }

    /// Where the rows stop sharing their vectors.
    @SuppressWarnings("ReferenceEquality") // The same arrays are meant, not equal ones.
    private static int endOfStretch(List<BufferedRow> rows, int from) {
        RowVectors shared = rows.get(from).vectors;
        int to = from + 1;
        while (to < rows.size() && rows.get(to).vectors == shared) {
            to++;
        }
        return to;
    }

    private static Batch stretchToBatch(List<BufferedRow> rows, List<StoredColumn> columns) {
        int count = rows.size();
        int[] positions = new int[count];
        boolean inPlace = true;
        for (int row = 0; row < count; row++) {
            positions[row] = rows.get(row).position;
            inPlace &= positions[row] == row;
        }
        RowVectors source = rows.getFirst().vectors;
        Batch stored = new Batch(count, source.batch().columns());
        Vector[] vectors = new Vector[columns.size()];
        for (int i = 0; i < vectors.length; i++) {
            StoredColumn column = columns.get(i);
            if (column.id() == StoredColumn.ROW_VERSION.id()) {
                long[] births = rows.stream().mapToLong(BufferedRow::born).toArray();
                vectors[i] = new LongVector(column.type(), births, null);
            } else if (inPlace || source.placeOf(column) < 0) {
                vectors[i] = source.column(stored, column);
            } else {
                vectors[i] =
                        new VectorBuffer().gather(source.column(stored, column), positions, count);
            }
        }
        return new Batch(count, vectors);
    }

    public @Nullable Object value(StoredColumn column) {
        if (column.id() < 0) {
            return column.id() == StoredColumn.ROW_ID.id() ? id : born;
        }
        int place = vectors.placeOf(column);
        return place < 0 ? column.absentValue() : vectors.batch().column(place).get(position);
    }

    public @Nullable Object[] values(List<StoredColumn> columns) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(columns.get(i));
        }
        return values;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public long born() {
        return born;
    }

    /// The stamp at which it died, or [#ALIVE].
    public long died() {
        return died;
    }

    public void setDied(long stamp) {
        if (vectors instanceof BufferChunk chunk) {
            chunk.noteDeath(stamp);
        }
        died = stamp;
    }

    @Override
    public boolean isDead() {
        return died != ALIVE;
    }

    @Override
    public boolean isVisibleAt(long stamp) {
        return born <= stamp && died > stamp;
    }

    RowVectors vectors() {
        return vectors;
    }

    int position() {
        return position;
    }

    long estimatedBytes() {
        Batch batch = vectors.batch();
        long bytes = OVERHEAD_BYTES;
        for (int place = 0; place < vectors.columnIds().size(); place++) {
            Vector column = batch.column(place);
            bytes += VALUE_BYTES + (column.isNull(position) ? 0 : bytesBeside(column));
        }
        return bytes;
    }

    private long bytesBeside(Vector column) {
        return switch (column) {
            case LongVector _ -> 0;
            case StringVector strings -> strings.bytes(position).length();
            case ObjectVector objects -> {
                Object value = objects.value(position);
                boolean nested =
                        value instanceof Jsonb
                                || value instanceof SqlArray
                                || value instanceof SqlRow;
                yield nested ? 4L * value.toString().length() : Footprint.of(value);
            }
        };
    }
}

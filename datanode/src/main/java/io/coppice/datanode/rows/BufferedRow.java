package io.coppice.datanode.rows;

import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A version in a buffer, as boxed values.
public final class BufferedRow implements Version {
    public static final long ALIVE = Long.MAX_VALUE;

    private static final int OVERHEAD_BYTES = 200;
    private static final int VALUE_BYTES = 32;

    private final long id;
    private final long born;
    private final @Nullable Object[] valuesById;
    private volatile long died = ALIVE;

    /// The version before this one in the same buffer.
    volatile @Nullable BufferedRow older;

    private BufferedRow(long id, long born, @Nullable Object[] valuesById) {
        this.id = id;
        this.born = born;
        this.valuesById = valuesById;
    }

    /// Copies a row of a batch that has the columns with these rising ids, and then `ROW_ID`.
    public static BufferedRow of(List<Integer> columnIds, Batch rows, int row, long born) {
        @Nullable Object[] values = new Object[columnIds.isEmpty() ? 0 : columnIds.getLast() + 1];
        for (int column = 0; column < columnIds.size(); column++) {
            values[columnIds.get(column)] = rows.column(column).get(row);
        }
        return new BufferedRow(
                ((LongVector) rows.column(columnIds.size())).values()[row], born, values);
    }

    /// The rows as a batch. `columns` may include `ROW_ID` and `ROW_VERSION`.
    public static Batch toBatch(List<BufferedRow> rows, List<StoredColumn> columns) {
        Vector[] vectors = new Vector[columns.size()];
        for (int i = 0; i < vectors.length; i++) {
            StoredColumn column = columns.get(i);
            VectorBuilder values = VectorBuilder.of(column.type());
            for (BufferedRow row : rows) {
                values.append(row.value(column));
            }
            vectors[i] = values.build();
        }
        return new Batch(rows.size(), vectors);
    }

    /// A column with an id beyond the row's was added after it was written.
    public @Nullable Object value(StoredColumn column) {
        if (column.id() < 0) {
            return column.id() == StoredColumn.ROW_ID.id() ? id : born;
        }
        if (column.id() < valuesById.length) {
            return valuesById[column.id()];
        }
        return column.absent() == null ? null : column.absent().value();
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

    long estimatedBytes() {
        long bytes = OVERHEAD_BYTES;
        for (Object value : valuesById) {
            bytes +=
                    VALUE_BYTES
                            + switch (value) {
                                case Bytes string -> string.length();
                                case Jsonb _, SqlArray _ -> 4L * String.valueOf(value).length();
                                case null, default -> 0;
                            };
        }
        return bytes;
    }
}

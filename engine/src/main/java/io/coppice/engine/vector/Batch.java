package io.coppice.engine.vector;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Some rows, column by column. A batch may have rows and no columns.
public record Batch(int size, Vector... columns) {
    /// The number of rows that operators aim for. A batch may be larger or smaller.
    public static final int TARGET_ROWS = 2048;

    /// Batches of wide rows have fewer, so as to stay near this size.
    public static final int TARGET_BYTES = 1 << 20;

    private static final int TYPICAL_DECIMAL_BYTES = 16;
    private static final int SAMPLED_ROWS = 8;

    public static Batch ofRows(List<SqlType> types, Iterable<@Nullable Object[]> rows) {
        BatchBuilder builder = new BatchBuilder(types);
        rows.forEach(builder::appendRow);
        return builder.build();
    }

    public Vector column(int index) {
        return columns[index];
    }

    public List<SqlType> types() {
        return Lists.generate(columns.length, i -> columns[i].type());
    }

    /// The boxed values of one row.
    public @Nullable Object[] row(int row) {
        @Nullable Object[] values = new Object[columns.length];
        for (int column = 0; column < values.length; column++) {
            values[column] = columns[column].get(row);
        }
        return values;
    }

    /// The chosen columns, sharing this batch's arrays.
    public Batch select(List<Integer> chosen) {
        Vector[] selected = new Vector[chosen.size()];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = columns[chosen.get(i)];
        }
        return new Batch(size, selected);
    }

    /// This batch's columns followed by `more`.
    public Batch withColumns(Vector... more) {
        Vector[] all = Arrays.copyOf(columns, columns.length + more.length);
        System.arraycopy(more, 0, all, columns.length, more.length);
        return new Batch(size, all);
    }

    /// A copy that may be kept after this batch is reused.
    public Batch copy() {
        BatchBuilder builder = new BatchBuilder(types());
        builder.append(this);
        return builder.build();
    }

    /// The size of the values and null bitmaps, without framing, as EXPLAIN reports it.
    public long dataBytes() {
        return dataBytes(1);
    }

    /// [#dataBytes], judged by a few of the rows.
    public long estimatedDataBytes() {
        return dataBytes(1 + size / SAMPLED_ROWS);
    }

    private long dataBytes(int step) {
        long total = 0;
        for (Vector column : columns) {
            total += column.nulls() == null ? 0 : (size + 7) / 8;
            total += valueBytes(column, step);
        }
        return total;
    }

    /// Roughly the heap that a batch from a builder takes.
    public long retainedBytes() {
        long total = 0;
        for (Vector column : columns) {
            total +=
                    switch (column) {
                        case LongVector longs -> (long) longs.values().length * Long.BYTES;
                        case StringVector _, ObjectVector _ ->
                                (long) size * Long.BYTES + 2 * valueBytes(column, 1);
                    };
        }
        return total;
    }

    private long valueBytes(Vector column, int step) {
        int width = column.type().kind().widthBytes();
        if (width > 0 || column instanceof LongVector) {
            return (long) size * (width > 0 ? width : Long.BYTES);
        }
        long total = (long) size * Integer.BYTES;
        for (int row = 0; row < size; row += step) {
            if (!column.isNull(row)) {
                long bytes =
                        column instanceof StringVector strings
                                ? strings.bytes(row).length()
                                : step > 1 && ((ObjectVector) column).held(row) instanceof Numeric
                                        ? TYPICAL_DECIMAL_BYTES
                                        : ((ObjectVector) column).binary(row).length;
                total += bytes * Math.min(step, size - row);
            }
        }
        return total;
    }
}

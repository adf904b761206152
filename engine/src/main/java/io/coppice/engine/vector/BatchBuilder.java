package io.coppice.engine.vector;

import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Collects rows into one batch, copying them.
public final class BatchBuilder {
    private final VectorBuilder[] columns;
    private int size;

    public BatchBuilder(List<SqlType> types) {
        columns = new VectorBuilder[types.size()];
        Arrays.setAll(columns, i -> VectorBuilder.of(types.get(i)));
    }

    public int size() {
        return size;
    }

    /// For appending value by value; call [#endRow] once each column has its value.
    public VectorBuilder column(int index) {
        return columns[index];
    }

    public void endRow() {
        size++;
    }

    public void appendRow(@Nullable Object[] values) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].append(values[column]);
        }
        size++;
    }

    public void append(Batch batch) {
        append(batch, Rows.all(batch.size()), batch.size());
    }

    public void append(Batch batch, int[] rows, int count) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].append(batch.column(column), rows, count);
        }
        size += count;
    }

    /// A view of the rows so far. Appending leaves it valid; [#clear] does not.
    public Batch build() {
        Vector[] vectors = new Vector[columns.length];
        Arrays.setAll(vectors, i -> columns[i].build());
        return new Batch(size, vectors);
    }

    /// Forgets the rows and keeps the memory.
    public void clear() {
        for (VectorBuilder column : columns) {
            column.clear();
        }
        size = 0;
    }

    public long retainedBytes() {
        long total = 0;
        for (VectorBuilder column : columns) {
            total += column.retainedBytes();
        }
        return total;
    }
}

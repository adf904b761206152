package io.coppice.datanode.rows;

import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.Collections;
import java.util.List;

/// Rows column by column, in the shape that their table had when they were written.
interface RowVectors {
    /// Rising.
    List<Integer> columnIds();

    /// The columns with [#columnIds], then `ROW_ID`. Any after that do not count.
    Batch batch();

    /// Where a column is in the batch; negative if it was added after these rows were written.
    default int placeOf(StoredColumn column) {
        return column.id() == StoredColumn.ROW_ID.id()
                ? columnIds().size()
                : Collections.binarySearch(columnIds(), column.id());
    }

    /// A column of `batch`, which came from [#batch], under the type that it has now.
    default Vector column(Batch batch, StoredColumn column) {
        int place = placeOf(column);
        return place < 0
                ? VectorBuilder.repeat(column.type(), column.absentValue(), batch.size())
                : batch.column(place).withType(column.type());
    }
}

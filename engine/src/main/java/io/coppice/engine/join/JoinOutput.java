package io.coppice.engine.join;

import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Assembles columns of a join from pairs of probe and build rows, for one thread.
final class JoinOutput {
    private final List<Integer> columns;
    private final List<SqlType> types;
    private final int probeWidth;
    private final Batch build;
    private final VectorBuffer[] buffers;

    /// @param columns numbered as in `PlanNode.Join`
    /// @param types of all the columns so numbered
    JoinOutput(List<Integer> columns, List<SqlType> types, int probeWidth, Batch build) {
        this.columns = columns;
        this.types = types;
        this.probeWidth = probeWidth;
        this.build = build;
        buffers = VectorBuffer.array(columns.size());
    }

    /// A side without rows reads as nulls. The result overwrites the one before.
    ///
    /// @param probeRows null for all of `probe`'s rows, in order
    Batch of(
            @Nullable Batch probe,
            int @Nullable [] probeRows,
            int @Nullable [] buildRows,
            int count,
            @Nullable Vector mark) {
        Vector[] vectors = new Vector[columns.size()];
        for (int i = 0; i < vectors.length; i++) {
            int column = columns.get(i);
            if (column < probeWidth && probe != null) {
                vectors[i] =
                        probeRows == null
                                ? probe.column(column)
                                : buffers[i].gather(probe.column(column), probeRows, count);
            } else if (column == types.size() - 1 && mark != null) {
                vectors[i] = mark;
            } else if (column >= probeWidth && buildRows != null) {
                vectors[i] = buffers[i].gather(build.column(column - probeWidth), buildRows, count);
            } else {
                vectors[i] = VectorBuilder.repeat(types.get(column), null, count);
            }
        }
        return new Batch(count, vectors);
    }
}

package io.coppice.datanode.scan;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.segment.Partials;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.segment.SegmentReader;
import io.coppice.datanode.segment.Selection;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads the groups of an aggregate projection that pass a filter, for one thread.
final class PartialsReader {
    private final SegmentReader tested;
    private final @Nullable Selector selector;
    private final SegmentReader outputs;
    private final ScanCounters counters;
    private final int[] kept = new int[Batch.TARGET_ROWS];

    /// @param filter bound, over the projection's columns
    PartialsReader(
            PlanNode.Rollup node, Expr filter, Environment environment, ScanCounters counters) {
        this.counters = counters;
        List<StoredColumn> read = new ArrayList<>();
        Expr overRead =
                filter.mapColumns(
                        column ->
                                new Expr.Column(
                                        Lists.intern(
                                                read,
                                                Partials.column(column.index(), column.type())),
                                        column.type()));
        tested = new SegmentReader(read);
        selector =
                filter.conjuncts().isEmpty()
                        ? null
                        : Evaluators.boundSelector(overRead, environment);
        List<Integer> positions = requireNonNull(node.read()).outputs();
        List<SqlType> types = node.types();
        outputs =
                new SegmentReader(
                        Lists.generate(
                                types.size(),
                                i -> Partials.column(positions.get(i), types.get(i))));
    }

    /// @return false if the sink wanted no more
    boolean read(Segment file, Partials.Part part, BatchSink sink) {
        for (int position = part.firstRow(); position < part.endRow(); ) {
            int chunk = position / Segment.CHUNK_ROWS;
            int from = position % Segment.CHUNK_ROWS;
            int count =
                    Math.min(
                            file.rowsPerBatch(),
                            Math.min(part.endRow() - position, file.rowsIn(chunk) - from));
            Selection passing =
                    filter(file, chunk, new Selection(Rows.all(from + count), from, count));
            counters.countRows(count, passing.count());
            if (passing.count() > 0 && !sink.accept(outputs.read(file, chunk, passing))) {
                return false;
            }
            position += count;
        }
        return true;
    }

    private Selection filter(Segment file, int chunk, Selection rows) {
        if (selector == null) {
            return rows;
        }
        int count = selector.select(tested.read(file, chunk, rows), kept);
        for (int i = 0; i < count; i++) {
            kept[i] += rows.from();
        }
        return new Selection(kept, 0, count);
    }
}

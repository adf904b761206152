package io.coppice.engine.aggregate;

import io.coppice.engine.hash.GroupTable;
import io.coppice.engine.hash.KeyIndex;
import io.coppice.engine.spill.HashPartitions;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Passes on the first row with each key. Once memory is full, the rows of new keys wait on disk.
final class DistinctRows {
    private final List<Integer> keys;
    private final AggregateContext context;
    private final Consumer<Batch> output;
    private final int depth;
    private final Workspace.Reservation memory;
    private final BatchBuffer buffer = new BatchBuffer();
    private GroupTable seen;
    private @Nullable HashPartitions deferred;

    /// @param depth how often these rows were split before
    DistinctRows(List<Integer> keys, AggregateContext context, Consumer<Batch> output, int depth) {
        this.keys = keys;
        this.context = context;
        this.output = output;
        this.depth = depth;
        memory = context.workspace().reserve();
        seen = new GroupTable(keys.size());
    }

    void add(Batch rows) {
        if (deferred != null) {
            int[] found = seen.find(rows.select(keys));
            int[] unseen =
                    IntStream.range(0, rows.size())
                            .filter(row -> found[row] == KeyIndex.MISSING)
                            .toArray();
            Batch rest = buffer.keep(rows, unseen, unseen.length);
            deferred.add(rest, rest.select(keys));
            return;
        }
        seen.add(rows.select(keys));
        output.accept(buffer.keep(rows, seen.firstRows(), seen.newGroups()));
        if (depth == HashPartitions.MAX_DEPTH) {
            memory.require(seen.retainedBytes(), "A DISTINCT aggregate");
        } else if (!memory.tryHold(seen.retainedBytes())) {
            deferred = new HashPartitions(context.workspace(), rows.types(), depth);
        }
    }

    /// Passes on the rows that waited.
    void finish() {
        seen = new GroupTable(keys.size());
        memory.close();
        if (deferred == null) {
            return;
        }
        try (HashPartitions partitions = deferred) {
            context.spilled().accept(partitions.sizeBytes());
            for (int partition = 0; partition < HashPartitions.COUNT; partition++) {
                DistinctRows round = new DistinctRows(keys, context, output, depth + 1);
                for (Iterator<Batch> rows = partitions.file(partition).batches();
                        rows.hasNext(); ) {
                    context.checkpoint().run();
                    round.add(rows.next());
                }
                round.finish();
            }
        }
    }
}

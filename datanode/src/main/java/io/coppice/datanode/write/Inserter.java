package io.coppice.datanode.write;

import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.Rows;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Inserts rows, each into its leaf.
final class Inserter extends LeafWriter {

    /// Each leaf that is written as its rows come takes memory for a chunk. The rows of further leaves wait.
    private static final int MAX_OPEN_LEAVES = 4;

    /// So many rows would crowd the write buffers, and be flushed at once.
    private static final int LOAD_ROWS = 8 * Segment.CHUNK_ROWS;

    /// Even in a load, fewer rows than this are not worth a segment.
    private static final int MIN_SEGMENT_ROWS = 256;

    private final boolean describesRows;
    private final long[] openLeaves = new long[MAX_OPEN_LEAVES];
    private int openCount;
    private @Nullable RowsByLeaf waiting;

    Inserter(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.Insert insert,
            Consumer<Batch> affected) {
        super(access, leaves, shardIndex, affected);
        describesRows = Lists.any(insert.outputs(), column -> column < 0);
    }

    @Override
    boolean checks(LeafTables.Leaf leaf, IndexLayout index) {
        return true;
    }

    @Override
    public boolean accept(Batch rows) {
        leaves.requireWithinBounds(rows);
        if (leaves.root().partitioning() == null) {
            insert(leaves.root().oid(), rows);
        } else {
            route(rows);
        }
        affected.accept(describesRows ? withPartitions(rows, rows) : rows);
        return true;
    }

    private void route(Batch rows) {
        long[] leafOfRow = new long[rows.size()];
        int[] placeOfRow = new int[rows.size()];
        for (int row = 0; row < rows.size(); row++) {
            leafOfRow[row] = leaves.leafFor(rows, row);
            placeOfRow[row] = placeOf(leafOfRow[row]);
        }
        Rows.byPartition(
                placeOfRow,
                MAX_OPEN_LEAVES + 1,
                (place, chosen) -> {
                    if (place < MAX_OPEN_LEAVES) {
                        insert(
                                openLeaves[place],
                                new BatchBuffer().keep(rows, chosen, chosen.length));
                    } else {
                        waiting().add(rows, chosen, leafOfRow);
                    }
                });
        if (waiting != null && waiting.isFull()) {
            writeWaiting(waiting);
        }
    }

    /// A leaf's place among the open ones, which it takes if one is free; or else their number.
    private int placeOf(long leaf) {
        int place = 0;
        while (place < openCount && openLeaves[place] != leaf) {
            place++;
        }
        if (place == openCount && openCount < MAX_OPEN_LEAVES) {
            openLeaves[openCount++] = leaf;
        }
        return place;
    }

    private RowsByLeaf waiting() {
        if (waiting == null) {
            SegmentFolder scratch = access.scratch();
            List<SqlType> types = TableLayout.typesOf(leaves.root().storedColumns());
            waiting = new RowsByLeaf(types, new SpillFolder(scratch.path(), scratch.disk()));
        }
        return waiting;
    }

    private void writeWaiting(RowsByLeaf rows) {
        waiting = null;
        try (rows) {
            boolean load = rows.rowCount() >= LOAD_ROWS;
            rows.finish().forEach((leaf, group) -> write(leaves.leaf(leaf), group, load));
        }
    }

    private void write(LeafTables.Leaf leaf, RowsByLeaf.Group rows, boolean load) {
        try (RowEditor editor = newEditor(leaf)) {
            if (load && rows.rowCount() >= MIN_SEGMENT_ROWS) {
                editor.bypassBuffer();
            }
            rows.forEachBatch(
                    batch -> {
                        access.cancellation().check();
                        editor.insert(batch.select(leaf.positions()));
                    });
            editor.finish();
        }
    }

    @Override
    public void finish() {
        super.finish();
        if (waiting != null) {
            writeWaiting(waiting);
        }
    }

    @Override
    public void close() {
        super.close();
        if (waiting != null) {
            waiting.close();
        }
    }

    private void insert(long table, Batch rows) {
        LeafTables.Leaf leaf = leaves.leaf(table);
        editor(leaf).insert(rows.select(leaf.positions()));
    }
}

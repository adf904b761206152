package io.coppice.datanode.write;

import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import java.util.function.Consumer;

/// Inserts rows, each into its leaf.
final class Inserter extends LeafWriter {

    private final boolean describesRows;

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
            LeafTables.split(rows, row -> leaves.leafFor(rows, row), this::insert);
        }
        affected.accept(describesRows ? withPartitions(rows, rows) : rows);
        return true;
    }

    private void insert(long table, Batch rows) {
        LeafTables.Leaf leaf = leaves.leaf(table);
        editor(leaf).insert(rows.select(leaf.positions()));
    }
}

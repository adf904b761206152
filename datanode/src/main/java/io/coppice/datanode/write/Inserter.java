package io.coppice.datanode.write;

import io.coppice.datanode.access.Storage;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Inserts rows, each into its leaf.
final class Inserter extends LeafWriter {
    private final WriteAction.@Nullable OnConflict onConflict;
    private final Storage.Compiler compiler;
    private final Map<Long, Upsert> upserts = new HashMap<>();

    Inserter(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.@Nullable OnConflict onConflict,
            Storage.Compiler compiler,
            Consumer<Batch> affected) {
        super(access, leaves, shardIndex, affected);
        this.onConflict = onConflict;
        this.compiler = compiler;
    }

    @Override
    boolean checks(LeafTables.Leaf leaf, IndexLayout index) {
        return true;
    }

    @Override
    public boolean accept(Batch rows) {
        leaves.requireWithinBounds(rows);
        if (onConflict != null) {
            upsert(rows, onConflict);
            return true;
        }
        if (leaves.root().partitioning() == null) {
            insert(leaves.root().oid(), rows);
        } else {
            LeafTables.split(rows, row -> leaves.leafFor(rows, row), this::insert);
        }
        affected.accept(rows);
        return true;
    }

    private void insert(long table, Batch rows) {
        LeafTables.Leaf leaf = leaves.leaf(table);
        editor(leaf).insert(rows.select(leaf.positions()));
    }

    private void upsert(Batch rows, WriteAction.OnConflict clause) {
        BatchBuilder stored = new BatchBuilder(rows.types());
        BatchBuffer single = new BatchBuffer();
        for (int row = 0; row < rows.size(); row++) {
            LeafTables.Leaf leaf = leaves.leaf(leaves.leafFor(rows, row));
            upserts.computeIfAbsent(
                            leaf.table().oid(),
                            _ -> new Upsert(access, leaves, leaf, editor(leaf), clause, compiler))
                    .apply(single.gather(rows, new int[] {row}, 1))
                    .ifPresent(stored::append);
        }
        affected.accept(stored.build());
    }
}

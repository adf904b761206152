package io.coppice.datanode.write;

import io.coppice.datanode.access.Storage;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Inserts rows, each into its leaf.
final class Inserter extends LeafWriter {
    private final WriteAction.@Nullable OnConflict onConflict;
    private final boolean describesRows;
    private final Storage.Compiler compiler;
    private final Map<Long, Upsert> upserts = new HashMap<>();

    Inserter(
            GroupAccess access,
            LeafTables leaves,
            int shardIndex,
            WriteAction.Insert insert,
            Storage.Compiler compiler,
            Consumer<Batch> affected) {
        super(access, leaves, shardIndex, affected);
        onConflict = insert.onConflict();
        describesRows = Lists.any(insert.outputs(), column -> column < 0);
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
        affected.accept(describesRows ? withPartitions(rows, rows) : rows);
        return true;
    }

    private void insert(long table, Batch rows) {
        LeafTables.Leaf leaf = leaves.leaf(table);
        editor(leaf).insert(rows.select(leaf.positions()));
    }

    private void upsert(Batch rows, WriteAction.OnConflict clause) {
        BatchBuilder stored = new BatchBuilder(rows.types());
        List<@Nullable Batch> oldRows = new ArrayList<>();
        BatchBuffer single = new BatchBuffer();
        for (int row = 0; row < rows.size(); row++) {
            LeafTables.Leaf leaf = leaves.leaf(leaves.leafFor(rows, row));
            Upsert upsert =
                    upserts.computeIfAbsent(
                            leaf.table().oid(),
                            _ -> new Upsert(access, leaves, leaf, editor(leaf), clause, compiler));
            Optional<Batch> result = upsert.apply(single.gather(rows, new int[] {row}, 1));
            result.ifPresent(stored::append);
            if (result.isPresent() && describesRows) {
                oldRows.add(upsert.oldRow());
            }
        }
        affected.accept(describesRows ? described(stored.build(), oldRows) : stored.build());
    }

    /// Adds all the columns that [WriteAction] offers for an insert, the last of them first.
    private Batch described(Batch stored, List<@Nullable Batch> oldRows) {
        int width = leaves.root().columns().size();
        BatchBuilder added =
                new BatchBuilder(
                        Lists.append(stored.types().subList(0, width).reversed(), SqlType.BOOL));
        for (Batch old : oldRows) {
            for (int column = 0; column < width; column++) {
                added.column(width - 1 - column)
                        .append(old == null ? null : old.column(column).get(0));
            }
            added.column(width).append(old != null);
            added.endRow();
        }
        return withPartitions(stored.withColumns(added.build().columns()), stored);
    }
}

package io.coppice.datanode.write;

import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/// A writer with an editor for each leaf that it has touched.
abstract sealed class LeafWriter implements ShardWriter permits Inserter, RowUpdater {
    final GroupAccess access;
    final LeafTables leaves;
    final Consumer<Batch> affected;
    private final int shardIndex;
    private final Map<Long, RowEditor> editors = new LinkedHashMap<>(2);

    LeafWriter(GroupAccess access, LeafTables leaves, int shardIndex, Consumer<Batch> affected) {
        this.access = access;
        this.leaves = leaves;
        this.shardIndex = shardIndex;
        this.affected = affected;
    }

    /// Whether new rows need their keys in an index checked.
    abstract boolean checks(LeafTables.Leaf leaf, IndexLayout index);

    final RowEditor editor(LeafTables.Leaf leaf) {
        return editors.computeIfAbsent(leaf.table().oid(), _ -> newEditor(leaf));
    }

    /// One that the caller finishes and closes.
    final RowEditor newEditor(LeafTables.Leaf leaf) {
        return new RowEditor(
                access,
                leaf.definition(),
                leaf.definition().shardAt(shardIndex),
                index -> checks(leaf, index));
    }

    /// The rows, and then their [WriteAction#PARTITION].
    ///
    /// @param stored the same rows, starting with the root's columns
    final Batch withPartitions(Batch rows, Batch stored) {
        long[] oids = new long[rows.size()];
        Arrays.setAll(oids, row -> leaves.leafFor(stored, row));
        return rows.withColumns(new LongVector(SqlType.OID, oids, null));
    }

    @Override
    public void finish() {
        editors.values().forEach(RowEditor::finish);
    }

    @Override
    public void close() {
        editors.values().forEach(RowEditor::close);
    }
}

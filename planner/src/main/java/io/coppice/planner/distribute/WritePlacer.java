package io.coppice.planner.distribute;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.algebra.WriteRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Brings each row to the shard that it changes.
record WritePlacer(Distributor distributor, WriteRel write) {
    PlacedNode place() {
        WriteAction action = write.action();
        PlacedNode input = distributor.place(write.input());
        distributor.written.note(write, action);
        if (WriteOrder.callsBeforeUpdate(write) && !isOneRow(input.node())) {
            input = distributor.exchanges.materialize(input, false);
        }
        PlacedNode rows = whereWritten(input, action);
        // An insert may have been placed by a promise of its key that holds for no other shard.
        Placement placement =
                action instanceof WriteAction.Insert
                        ? rows.placement().withKeys(ImmutableBitSet.of())
                        : rows.placement().select(write.outputs);
        return new PlacedNode(
                new PlanNode.Write(rows.node(), action, Rels.types(write)), placement);
    }

    private PlacedNode whereWritten(PlacedNode input, WriteAction action) {
        if (action instanceof WriteAction.Insert insert) {
            if (insert.spansShards()) {
                return inOneTask(input);
            }
            if (input.placement() instanceof Placement.Coordinator
                    && isOneRow(input.node())
                    && input.width() > 0
                    && !distributor.hasEffects
                    && !distributor.hasStages
                    && !distributor.exchanges.hasFragments()) {
                return asParameters(input);
            }
        }
        return onItsShard(distributor, input, write.input(), write.table, write.keyColumn);
    }

    private static boolean isOneRow(PlanNode node) {
        return switch (node) {
            case PlanNode.ValueRows values -> values.rows().size() == 1;
            case PlanNode.Project project -> isOneRow(project.input());
            case PlanNode.Check check -> isOneRow(check.input());
            default -> false;
        };
    }

    /// A row that only the coordinator can compute, such as one with a serial key, is computed before the shards
    /// are pruned. So it visits one of them, and commits in one group.
    private PlacedNode asParameters(PlacedNode row) {
        List<Expr> values = distributor.computeFirst(row);
        PlanNode known = new PlanNode.ValueRows(List.of(values), row.node().types());
        if (!(write.table.distribution() instanceof Distribution.Hashed hashed)) {
            return new PlacedNode(
                    known, Placement.Shards.group(write.table.distribution().groups().getFirst()));
        }
        Expr key = values.get(write.keyColumn);
        ShardLayout layout = ShardLayout.of(write.table, hashed);
        return new PlacedNode(
                known, Placement.Shards.holding(layout, ImmutableBitSet.of(), key.type(), key));
    }

    /// Beside their shard if they all have the same, since most of them will be stored there.
    private PlacedNode inOneTask(PlacedNode rows) {
        if (write.keyColumn >= 0 && fixedValue(write.input(), write.keyColumn) != null) {
            return onItsShard(distributor, rows, write.input(), write.table, write.keyColumn);
        }
        int group = write.table.distribution().groups().getFirst();
        return distributor.exchanges.copyTo(rows, Placement.Shards.group(group));
    }

    /// Brings the rows of `rel` to the shards of a table that their keys lead to.
    static PlacedNode onItsShard(
            Distributor distributor, PlacedNode rows, RelNode rel, Table table, int keyColumn) {
        if (!(table.distribution() instanceof Distribution.Hashed hashed)) {
            return distributor.exchanges.copyTo(
                    rows, Placement.Shards.group(table.distribution().groups().getFirst()));
        }
        ShardLayout layout = ShardLayout.of(table, hashed);
        if (rows.placement() instanceof Placement.Shards shards
                && shards.layout().equals(layout)
                && shards.keys().get(keyColumn)) {
            return rows;
        }
        RexNode key = fixedValue(rel, keyColumn);
        return key != null
                ? distributor.exchanges.copyTo(
                        rows,
                        Placement.Shards.holding(
                                layout,
                                ImmutableBitSet.of(),
                                Rex.type(key),
                                EngineExpressions.lower(key)))
                : distributor.exchanges.repartition(rows, rows.columns().get(keyColumn), layout);
    }

    /// The value that a column has in all rows, if any node can tell it beforehand.
    private static @Nullable RexNode fixedValue(RelNode rel, int column) {
        RexNode value =
                switch (rel) {
                    case CheckRel _, WindowRel _, LogicalFilter _
                            when column < Rels.width(rel.getInput(0)) ->
                            fixedValue(rel.getInput(0), column);
                    case LogicalProject project ->
                            project.getProjects().get(column) instanceof RexInputRef from
                                    ? fixedValue(project.getInput(), from.getIndex())
                                    : project.getProjects().get(column);
                    case RowsRel rows
                            when rows.rows.stream().map(row -> row.get(column)).distinct().count()
                                    == 1 ->
                            rows.rows.getFirst().get(column);
                    default -> null;
                };
        return value != null && RexTrees.isInvariant(value) && !RexTrees.needsSession(value)
                ? value
                : null;
    }
}

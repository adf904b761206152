package io.coppice.planner.distribute;

import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.optimize.Estimate;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Joins within the tasks of a spread recursion. A table moves at most once, and new rows in every round.
record SpreadJoinPlacer(JoinPlacer join, ShardLayout tasks) {
    PlacedNode place() {
        boolean inner = join.kind == JoinKind.INNER;
        if (inner && isWorthCopying(join.left, join.leftSize)) {
            return copyingLeft();
        }
        boolean copiesRight = isWorthCopying(join.right, join.rightSize);
        // A full join always has keys here, and NOT IN must see a null in any task.
        if (join.kind == JoinKind.FULL
                || (join.kind != JoinKind.MARK_IN && !join.keys.isEmpty() && !copiesRight)) {
            return byKey();
        }
        return inner && !copiesRight && join.left.isInRecursion() ? copyingLeft() : copyingRight();
    }

    /// A copy in every task spares a shuffle in every round.
    private boolean isWorthCopying(PlacedNode side, Estimate size) {
        return !side.isInRecursion()
                && (side.placement() instanceof Placement.Everywhere
                        || size.bytes() < join.distributor.options.singleTaskRecursionBytes());
    }

    private PlacedNode copyingLeft() {
        PlacedNode staying = join.exchanges.spreadOver(join.right, tasks);
        Placement site = everyShardOf(staying);
        return join.assemble(join.exchanges.copyTo(join.left, site), staying, site);
    }

    private PlacedNode copyingRight() {
        PlacedNode staying = join.exchanges.spreadOver(join.left, tasks);
        Placement site = everyShardOf(staying);
        return join.assemble(staying, join.exchanges.copyTo(join.right, site), site);
    }

    private PlacedNode byKey() {
        boolean tableIsLeft = !join.left.isInRecursion();
        PlacedNode table = tableIsLeft ? join.left : join.right;
        Function<JoinKey, RexNode> ofTable = tableIsLeft ? JoinKey::left : JoinKey::right;
        for (JoinKey key : join.keys) {
            ShardLayout layout = layoutBy(table, ofTable.apply(key));
            if (layout != null && layout.accepts(Rex.type(ofTable.apply(key.swapped())))) {
                return meet(key, layout);
            }
        }
        Estimate size = tableIsLeft ? join.leftSize : join.rightSize;
        ToDoubleFunction<JoinKey> values =
                key -> {
                    int column = RexTrees.columnIndex(ofTable.apply(key));
                    return column < 0 ? 1 : size.distinct(column);
                };
        return meet(
                Collections.max(join.keys, Comparator.comparingDouble(values)), tasks.forAnyKey());
    }

    private PlacedNode meet(JoinKey key, ShardLayout layout) {
        return join.assemble(
                arranged(join.left, key.left(), layout),
                arranged(join.right, key.right(), layout),
                Placement.Shards.all(layout, ImmutableBitSet.of()));
    }

    private PlacedNode arranged(PlacedNode side, RexNode key, ShardLayout layout) {
        return layout.equals(layoutBy(side, key)) ? side : join.repartition(side, key, layout);
    }

    private @Nullable ShardLayout layoutBy(PlacedNode side, RexNode key) {
        return side.placement().isSpreadOver(tasks) ? JoinPlacer.layoutBy(side, key) : null;
    }

    private static Placement everyShardOf(PlacedNode side) {
        return Placement.Shards.all(
                ((Placement.Shards) side.placement()).layout(), ImmutableBitSet.of());
    }
}

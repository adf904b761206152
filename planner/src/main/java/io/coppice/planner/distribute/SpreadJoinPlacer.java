package io.coppice.planner.distribute;

import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimate;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Joins within the tasks of a spread recursion. A table moves at most once, and new rows in every round.
record SpreadJoinPlacer(
        JoinSides sides, Exchanges exchanges, PlanOptions options, ShardLayout tasks) {
    PlacedNode place() {
        boolean inner = sides.join().kind == JoinKind.INNER;
        if (inner && isWorthCopying(sides.left(), sides.leftSize())) {
            return copyingLeft();
        }
        boolean copiesRight = isWorthCopying(sides.right(), sides.rightSize());
        // A full join always has keys here, and NOT IN must see a null in any task.
        if (sides.join().kind == JoinKind.FULL
                || (sides.join().kind != JoinKind.MARK_IN
                        && !sides.join().keys().isEmpty()
                        && !copiesRight)) {
            return byKey();
        }
        return inner && !copiesRight && sides.left().isInRecursion()
                ? copyingLeft()
                : copyingRight();
    }

    /// A copy in every task spares a shuffle in every round.
    private boolean isWorthCopying(PlacedNode side, Estimate size) {
        return !side.isInRecursion()
                && (side.placement() instanceof Placement.Everywhere
                        || size.bytes() < options.singleTaskRecursionBytes());
    }

    private PlacedNode copyingLeft() {
        PlacedNode staying = exchanges.spreadOver(sides.right(), tasks);
        Placement site = everyShardOf(staying);
        return sides.assemble(exchanges.copyTo(sides.left(), site), staying, site);
    }

    private PlacedNode copyingRight() {
        PlacedNode staying = exchanges.spreadOver(sides.left(), tasks);
        Placement site = everyShardOf(staying);
        return sides.assemble(staying, exchanges.copyTo(sides.right(), site), site);
    }

    private PlacedNode byKey() {
        boolean tableIsLeft = !sides.left().isInRecursion();
        PlacedNode table = tableIsLeft ? sides.left() : sides.right();
        Function<JoinKey, RexNode> ofTable = tableIsLeft ? JoinKey::left : JoinKey::right;
        for (JoinKey key : sides.join().keys()) {
            ShardLayout layout = layoutBy(table, ofTable.apply(key));
            if (layout != null && layout.accepts(Rex.type(ofTable.apply(key.swapped())))) {
                return meet(key, layout);
            }
        }
        Estimate size = tableIsLeft ? sides.leftSize() : sides.rightSize();
        ToDoubleFunction<JoinKey> values =
                key -> {
                    int column = RexTrees.columnIndex(ofTable.apply(key));
                    return column < 0 ? 1 : size.distinct(column);
                };
        return meet(
                Collections.max(sides.join().keys(), Comparator.comparingDouble(values)),
                tasks.forAnyKey());
    }

    private PlacedNode meet(JoinKey key, ShardLayout layout) {
        return sides.assemble(
                arranged(sides.left(), key.left(), layout),
                arranged(sides.right(), key.right(), layout),
                Placement.Shards.all(layout, ImmutableBitSet.of()));
    }

    private PlacedNode arranged(PlacedNode side, RexNode key, ShardLayout layout) {
        return layout.equals(layoutBy(side, key))
                ? side
                : exchanges.repartition(side, EngineExpressions.lower(key), layout);
    }

    private @Nullable ShardLayout layoutBy(PlacedNode side, RexNode key) {
        return side.placement().isSpreadOver(tasks) ? side.layoutBy(key) : null;
    }

    private static Placement everyShardOf(PlacedNode side) {
        return Placement.Shards.all(
                ((Placement.Shards) side.placement()).layout(), ImmutableBitSet.of());
    }
}

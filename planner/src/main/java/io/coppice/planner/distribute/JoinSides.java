package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimate;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// The two inputs of a join, each placed on its own, with what is known of their sizes.
///
/// @param maxLookups as in `PlanNode.Join`. If positive, `right` reads the keys of `left`
record JoinSides(
        JoinRel join,
        PlacedNode left,
        Estimate leftSize,
        PlacedNode right,
        Estimate rightSize,
        long maxLookups) {
    /// Each shard drops its duplicate keys before sending them if each is repeated this often.
    private static final double MIN_REPETITION = 16;

    static JoinSides place(Distributor distributor, JoinRel join) {
        PlacedNode left = side(distributor, join.getLeft());
        PlacedNode right = side(distributor, join.getRight());
        Estimate leftSize = distributor.estimator.of(join.getLeft());
        Estimate rightSize = distributor.estimator.of(join.getRight());
        if (asksOnlyForKeys(join, right)) {
            List<Integer> columns = Lists.range(0, right.width());
            Estimate distinctSize =
                    distributor.estimator.of(new AggregateRel(join.getRight(), columns, List.of()));
            if (distinctSize.rows() * MIN_REPETITION < rightSize.rows()) {
                PlacedNode distinct =
                        AggregatePlacer.stage(
                                right, columns, List.of(), PlanNode.Aggregate.Stage.WHOLE);
                return new JoinSides(join, left, leftSize, distinct, distinctSize, 0);
            }
        }
        return new JoinSides(join, left, leftSize, right, rightSize, 0);
    }

    /// @param inner the join's right side, as it is for the outer keys
    static JoinSides placeForLookups(
            Distributor distributor, JoinRel join, RelNode inner, long maxLookups) {
        return new JoinSides(
                join,
                side(distributor, join.getLeft()),
                distributor.estimator.of(join.getLeft()),
                distributor.place(inner),
                distributor.estimator.of(join.getRight()),
                maxLookups);
    }

    /// Whether all that matters of the right side is which keys it has, and those must move to be found.
    private static boolean asksOnlyForKeys(JoinRel join, PlacedNode side) {
        return !join.givesRightColumns()
                && !join.keys().isEmpty()
                && join.keys().size() == join.conjuncts().size()
                && !side.placement().isWhole()
                && side.placement().keys().isEmpty()
                && join.keys().stream().allMatch(key -> RexTrees.columnIndex(key.right()) >= 0);
    }

    /// A join may narrow or widen the shards that its sides run on, which a write must not suffer.
    private static PlacedNode side(Distributor distributor, RelNode rel) {
        PlacedNode placed = distributor.place(rel);
        return placed.node().writes() ? distributor.exchanges.gather(placed) : placed;
    }

    /// Joins the sides, now moved to `site`, and builds the smaller.
    PlacedNode assemble(PlacedNode first, PlacedNode second, Placement site) {
        int leftWidth = join.leftWidth();
        int rightWidth = Rels.width(join.getRight());
        // The side that stays the same through a recursion's steps is built, and so only once.
        boolean swap =
                !join.givesMark()
                        && maxLookups == 0
                        && (first.isInRecursion() == second.isInRecursion()
                                ? leftSize.rows() < rightSize.rows()
                                : second.isInRecursion());
        IntUnaryOperator place =
                swap ? Rels.swapping(leftWidth, rightWidth) : IntUnaryOperator.identity();
        AlternativeKeys alternatives = AlternativeKeys.of(join, leftSize, rightSize);
        RexNode residual =
                Rex.and(
                        Lists.filter(
                                join.conjuncts(),
                                term ->
                                        JoinKey.of(term, leftWidth) == null
                                                && !alternatives.amountTo(term)));
        List<Integer> outputs =
                Lists.generate(
                        Rels.width(join),
                        column ->
                                join.givesMark() && column == leftWidth
                                        ? leftWidth + rightWidth
                                        : place.applyAsInt(column));
        PlanNode node =
                new PlanNode.Join(
                        swap ? mirrored(join.kind) : join.kind,
                        (swap ? second : first).node(),
                        (swap ? first : second).node(),
                        lower(join.keys(), swap),
                        lower(alternatives.keys(), swap),
                        EngineExpressions.lower(RexTrees.renumber(residual, place)),
                        outputs,
                        maxLookups);
        return new PlacedNode(
                node,
                site.withKeys(
                        resultKeys(first.placement().keys(), second.placement().keys(), site)));
    }

    private static List<PlanNode.Join.Key> lower(List<JoinKey> keys, boolean swap) {
        return Lists.map(
                swap ? Lists.map(keys, JoinKey::swapped) : keys,
                key ->
                        new PlanNode.Join.Key(
                                EngineExpressions.lower(key.left()),
                                EngineExpressions.lower(key.right()),
                                key.nullsMatch()));
    }

    /// A column that an outer join may fill with nulls no longer tells the shard.
    private ImmutableBitSet resultKeys(
            ImmutableBitSet leftKeys, ImmutableBitSet rightKeys, Placement site) {
        if (join.kind != JoinKind.INNER) {
            return join.kind == JoinKind.FULL ? ImmutableBitSet.of() : leftKeys;
        }
        ImmutableBitSet result = leftKeys.union(rightKeys.shift(join.leftWidth()));
        for (JoinKey key : join.keys()) {
            int first = RexTrees.columnIndex(key.left());
            int second = RexTrees.columnIndex(key.right());
            if (first >= 0
                    && second >= 0
                    && (leftKeys.get(first) || rightKeys.get(second))
                    && site instanceof Placement.Shards) {
                result = result.set(first).set(join.leftWidth() + second);
            }
        }
        return result;
    }

    private static JoinKind mirrored(JoinKind kind) {
        return switch (kind) {
            case LEFT -> JoinKind.RIGHT;
            case SEMI -> JoinKind.RIGHT_SEMI;
            case ANTI -> JoinKind.RIGHT_ANTI;
            default -> kind;
        };
    }
}

package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Brings the two sides of a join together in the way that moves the fewest bytes, and builds the smaller.
final class JoinPlacer {
    /// One task does what several could, and on the coordinator it is in the way of other sessions.
    private static final double GATHER_PENALTY = 2;

    private final Distributor distributor;
    private final Exchanges exchanges;
    private final JoinRel join;
    private final JoinSides sides;
    private final PlacedNode left;
    private final PlacedNode right;

    private record JoinStrategy(double bytesMoved, boolean movesRight, Supplier<PlacedNode> plan) {}

    JoinPlacer(Distributor distributor, JoinSides sides) {
        this.distributor = distributor;
        this.exchanges = distributor.exchanges;
        this.join = sides.join();
        this.sides = sides;
        this.left = sides.left();
        this.right = sides.right();
    }

    PlacedNode place() {
        if (left.isInRecursion() || right.isInRecursion()) {
            Placement site = distributor.recursionSite;
            return site.isWhole()
                    ? sides.assemble(
                            exchanges.copyTo(left, site), exchanges.copyTo(right, site), site)
                    : new SpreadJoinPlacer(
                                    sides,
                                    exchanges,
                                    distributor.options,
                                    ((Placement.Shards) site).layout())
                            .place();
        }
        if (RexTrees.needsSession(join.getCondition())) {
            return onCoordinator();
        }
        if (left.placement() instanceof Placement.Everywhere(boolean first)
                && right.placement() instanceof Placement.Everywhere(boolean second)) {
            return distributor.fitFor(
                    join, sides.assemble(left, right, new Placement.Everywhere(first || second)));
        }
        // An index can be asked only where it is.
        List<JoinStrategy> possible =
                Lists.filter(ways(), way -> sides.maxLookups() == 0 || !way.movesRight());
        JoinStrategy best =
                Collections.min(possible, Comparator.comparingDouble(JoinStrategy::bytesMoved));
        if (best.bytesMoved() > 0
                && !distributor.options.nonColocatedJoins()
                && isDistributed(left)
                && isDistributed(right)) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot join distributed tables that are not colocated and joined on their distribution columns")
                    .hint(
                            "Set coppice.enable_non_colocated_joins to on to let the join move rows between nodes.");
        }
        return best.plan().get();
    }

    private static boolean isDistributed(PlacedNode side) {
        return side.placement() instanceof Placement.Shards shards
                && shards.layout().colocation() != ShardLayout.UNDISTRIBUTED;
    }

    private List<JoinStrategy> ways() {
        List<JoinStrategy> ways = new ArrayList<>();
        // NOT IN must see a null on any shard, so it cannot be split by key.
        for (JoinKey key : join.kind == JoinKind.MARK_IN ? List.<JoinKey>of() : join.keys()) {
            addWaysByKey(key, ways);
        }
        // Even a copy that is free would have every shard look up every key.
        if (sides.maxLookups() > 0
                && !right.placement().isWhole()
                && Lists.any(ways, way -> !way.movesRight())) {
            return ways;
        }
        // A side can be copied to several tasks only if its rows matter just where they find a
        // match.
        PlacedNode leftHere = exchanges.pinned(left);
        if (join.kind != JoinKind.FULL || left.placement().isWhole()) {
            ways.add(
                    new JoinStrategy(
                            copyCost(right, sides.rightSize(), leftHere.placement()),
                            !right.placement().isAvailableAt(leftHere.placement()),
                            () -> copyingRight(leftHere)));
        }
        PlacedNode rightHere = exchanges.pinned(right);
        if (join.kind == JoinKind.INNER || right.placement().isWhole()) {
            ways.add(
                    new JoinStrategy(
                            copyCost(left, sides.leftSize(), rightHere.placement()),
                            false,
                            () -> copyingLeft(rightHere)));
        }
        ways.add(
                new JoinStrategy(
                        copyCost(left, sides.leftSize(), new Placement.Coordinator())
                                + copyCost(right, sides.rightSize(), new Placement.Coordinator()),
                        true,
                        this::onCoordinator));
        return ways;
    }

    private PlacedNode copyingLeft(PlacedNode rightHere) {
        return sides.assemble(
                exchanges.copyTo(left, rightHere.placement()), rightHere, rightHere.placement());
    }

    private PlacedNode copyingRight(PlacedNode leftHere) {
        return sides.assemble(
                leftHere, exchanges.copyTo(right, leftHere.placement()), leftHere.placement());
    }

    private void addWaysByKey(JoinKey key, List<JoinStrategy> ways) {
        ShardLayout leftLayout = left.layoutBy(key.left());
        ShardLayout rightLayout = right.layoutBy(key.right());
        if (leftLayout != null && leftLayout.equals(rightLayout)) {
            ways.add(new JoinStrategy(0, false, () -> colocated(left, right)));
        }
        if (leftLayout != null && leftLayout.accepts(Rex.type(key.right()))) {
            ways.add(
                    new JoinStrategy(
                            sides.rightSize().bytes(),
                            true,
                            () -> colocated(left, repartition(right, key.right(), leftLayout))));
        }
        if (rightLayout != null && rightLayout.accepts(Rex.type(key.left()))) {
            ways.add(
                    new JoinStrategy(
                            sides.leftSize().bytes(),
                            false,
                            () -> colocated(repartition(left, key.left(), rightLayout), right)));
        }
        if ((left.placement().isWhole() ? right : left).placement()
                        instanceof Placement.Shards spread
                && !spread.single()) {
            ShardLayout layout = spread.layout().forAnyKey();
            // Of several keys, the one with the most values spreads the rows most evenly.
            int column = RexTrees.columnIndex(key.left());
            double unevenness = column < 0 ? 1 : 1 / sides.leftSize().distinct(column);
            ways.add(
                    new JoinStrategy(
                            sides.leftSize().bytes() + sides.rightSize().bytes() + unevenness,
                            true,
                            () -> repartitioningBoth(key, layout)));
        }
    }

    private PlacedNode repartitioningBoth(JoinKey key, ShardLayout layout) {
        return colocated(
                repartition(left, key.left(), layout), repartition(right, key.right(), layout));
    }

    private PlacedNode repartition(PlacedNode side, RexNode key, ShardLayout layout) {
        return exchanges.repartition(side, EngineExpressions.lower(key), layout);
    }

    private static double copyCost(PlacedNode side, Estimate size, Placement target) {
        return side.placement().isAvailableAt(target)
                ? 0
                : size.bytes()
                        * (target instanceof Placement.Shards shards && !shards.single()
                                ? Math.max(GATHER_PENALTY, (double) shards.layout().groupCount())
                                : GATHER_PENALTY);
    }

    private PlacedNode onCoordinator() {
        return sides.assemble(
                exchanges.gather(left), exchanges.gather(right), new Placement.Coordinator());
    }

    /// Joins shard by shard, on the shards where a row of the result can be.
    private PlacedNode colocated(PlacedNode first, PlacedNode second) {
        Placement.Shards one = (Placement.Shards) first.placement();
        Placement.Shards other = (Placement.Shards) second.placement();
        boolean narrower =
                (join.kind == JoinKind.INNER || join.kind == JoinKind.SEMI)
                        && !one.single()
                        && (other.single() || one.keyCondition().equals(Expr.Constant.TRUE));
        return sides.assemble(
                first,
                second,
                join.kind == JoinKind.FULL && !one.isAvailableAt(other)
                        ? Placement.Shards.all(one.layout(), ImmutableBitSet.of())
                        : narrower ? other : one);
    }
}

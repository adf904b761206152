package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.optimize.Estimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/// Brings the two sides of a join together in the way that moves the fewest bytes, and builds the smaller.
final class JoinPlacer {
    /// One task does what several could, and on the coordinator it is in the way of other sessions.
    private static final double GATHER_PENALTY = 2;

    /// Each shard drops its duplicate keys before sending them if each is repeated this often.
    private static final double MIN_REPETITION = 16;

    final Distributor distributor;
    final Exchanges exchanges;
    private final JoinRel join;
    final JoinKind kind;
    final List<JoinKey> keys;
    final Estimate leftSize;
    final Estimate rightSize;
    final PlacedNode left;
    final PlacedNode right;

    private record Way(double bytesMoved, Supplier<PlacedNode> plan) {}

    JoinPlacer(Distributor distributor, JoinRel join) {
        this.distributor = distributor;
        this.exchanges = distributor.exchanges;
        this.join = join;
        this.kind = join.kind;
        this.keys = JoinKey.all(join.conjuncts(), join.leftWidth());
        this.leftSize = distributor.estimator.of(join.getLeft());
        this.left = side(distributor, join.getLeft());
        PlacedNode whole = side(distributor, join.getRight());
        Estimate wholeSize = distributor.estimator.of(join.getRight());
        List<Integer> columns = Lists.range(0, whole.width());
        Estimate distinctSize =
                asksOnlyForKeys(whole)
                        ? distributor.estimator.of(
                                new AggregateRel(join.getRight(), columns, List.of()))
                        : wholeSize;
        boolean thins = distinctSize.rows() * MIN_REPETITION < wholeSize.rows();
        this.right =
                thins
                        ? AggregatePlacer.stage(
                                whole, columns, List.of(), PlanNode.Aggregate.Stage.WHOLE)
                        : whole;
        this.rightSize = thins ? distinctSize : wholeSize;
    }

    /// Whether all that matters of the right side is which keys it has, and those must move to be found.
    private boolean asksOnlyForKeys(PlacedNode side) {
        return !join.givesRightColumns()
                && !keys.isEmpty()
                && keys.size() == join.conjuncts().size()
                && !side.placement().isWhole()
                && side.placement().keys().isEmpty()
                && keys.stream().allMatch(key -> RexTrees.columnIndex(key.right()) >= 0);
    }

    /// A join may narrow or widen the shards that its sides run on, which a write must not suffer.
    private static PlacedNode side(Distributor distributor, RelNode rel) {
        PlacedNode placed = distributor.place(rel);
        return placed.node().writes() ? distributor.exchanges.gather(placed) : placed;
    }

    PlacedNode place() {
        if (left.isInRecursion() || right.isInRecursion()) {
            Placement site = distributor.recursionSite;
            return site.isWhole()
                    ? assemble(exchanges.copyTo(left, site), exchanges.copyTo(right, site), site)
                    : new SpreadJoinPlacer(this, ((Placement.Shards) site).layout()).place();
        }
        if (RexTrees.needsSession(join.getCondition())) {
            return onCoordinator();
        }
        if (left.placement() instanceof Placement.Everywhere(boolean first)
                && right.placement() instanceof Placement.Everywhere(boolean second)) {
            return distributor.fitFor(
                    join, assemble(left, right, new Placement.Everywhere(first || second)));
        }
        Way best = Collections.min(ways(), Comparator.comparingDouble(Way::bytesMoved));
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

    private List<Way> ways() {
        List<Way> ways = new ArrayList<>();
        // NOT IN must see a null on any shard, so it cannot be split by key.
        for (JoinKey key : kind == JoinKind.MARK_IN ? List.<JoinKey>of() : keys) {
            addWaysByKey(key, ways);
        }
        // A side can be copied to several tasks only if its rows matter just where they find a
        // match.
        PlacedNode leftHere = exchanges.pinned(left);
        if (kind != JoinKind.FULL || left.placement().isWhole()) {
            ways.add(
                    new Way(
                            copyCost(right, rightSize, leftHere.placement()),
                            () ->
                                    assemble(
                                            leftHere,
                                            exchanges.copyTo(right, leftHere.placement()),
                                            leftHere.placement())));
        }
        PlacedNode rightHere = exchanges.pinned(right);
        if (kind == JoinKind.INNER || right.placement().isWhole()) {
            ways.add(
                    new Way(
                            copyCost(left, leftSize, rightHere.placement()),
                            () ->
                                    assemble(
                                            exchanges.copyTo(left, rightHere.placement()),
                                            rightHere,
                                            rightHere.placement())));
        }
        ways.add(
                new Way(
                        copyCost(left, leftSize, new Placement.Coordinator())
                                + copyCost(right, rightSize, new Placement.Coordinator()),
                        this::onCoordinator));
        return ways;
    }

    private void addWaysByKey(JoinKey key, List<Way> ways) {
        ShardLayout leftLayout = layoutBy(left, key.left());
        ShardLayout rightLayout = layoutBy(right, key.right());
        if (leftLayout != null && leftLayout.equals(rightLayout)) {
            ways.add(new Way(0, () -> colocated(left, right)));
        }
        if (leftLayout != null && leftLayout.accepts(Rex.type(key.right()))) {
            ways.add(
                    new Way(
                            rightSize.bytes(),
                            () -> colocated(left, repartition(right, key.right(), leftLayout))));
        }
        if (rightLayout != null && rightLayout.accepts(Rex.type(key.left()))) {
            ways.add(
                    new Way(
                            leftSize.bytes(),
                            () -> colocated(repartition(left, key.left(), rightLayout), right)));
        }
        if ((left.placement().isWhole() ? right : left).placement()
                        instanceof Placement.Shards spread
                && !spread.single()) {
            ShardLayout layout = spread.layout().forAnyKey();
            // Of several keys, the one with the most values spreads the rows most evenly.
            int column = RexTrees.columnIndex(key.left());
            double unevenness = column < 0 ? 1 : 1 / leftSize.distinct(column);
            ways.add(
                    new Way(
                            leftSize.bytes() + rightSize.bytes() + unevenness,
                            () ->
                                    colocated(
                                            repartition(left, key.left(), layout),
                                            repartition(right, key.right(), layout))));
        }
    }

    /// The layout of a side that is spread by this expression.
    static @Nullable ShardLayout layoutBy(PlacedNode side, RexNode key) {
        return side.placement() instanceof Placement.Shards shards
                        && shards.layout().columnBehind(key) >= 0
                        && shards.keys().get(shards.layout().columnBehind(key))
                ? shards.layout()
                : null;
    }

    PlacedNode repartition(PlacedNode side, RexNode key, ShardLayout layout) {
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
        return assemble(
                exchanges.gather(left), exchanges.gather(right), new Placement.Coordinator());
    }

    /// Joins shard by shard, on the shards where a row of the result can be.
    private PlacedNode colocated(PlacedNode first, PlacedNode second) {
        Placement.Shards one = (Placement.Shards) first.placement();
        Placement.Shards other = (Placement.Shards) second.placement();
        boolean narrower =
                (kind == JoinKind.INNER || kind == JoinKind.SEMI)
                        && !one.single()
                        && (other.single() || one.keyCondition().equals(Expr.Constant.TRUE));
        return assemble(
                first,
                second,
                kind == JoinKind.FULL && !one.isAvailableAt(other)
                        ? Placement.Shards.all(one.layout(), ImmutableBitSet.of())
                        : narrower ? other : one);
    }

    PlacedNode assemble(PlacedNode first, PlacedNode second, Placement site) {
        int leftWidth = join.leftWidth();
        int rightWidth = Rels.width(join.getRight());
        // The side that stays the same through a recursion's steps is built, and so only once.
        boolean swap =
                !join.givesMark()
                        && (first.isInRecursion() == second.isInRecursion()
                                ? leftSize.rows() < rightSize.rows()
                                : second.isInRecursion());
        IntUnaryOperator place =
                swap ? Rels.swapping(leftWidth, rightWidth) : IntUnaryOperator.identity();
        List<PlanNode.Join.Key> physicalKeys =
                Lists.map(
                        swap ? Lists.map(keys, JoinKey::swapped) : keys,
                        key ->
                                new PlanNode.Join.Key(
                                        EngineExpressions.lower(key.left()),
                                        EngineExpressions.lower(key.right()),
                                        key.nullsMatch()));
        RexNode residual =
                Rex.and(
                        Lists.filter(
                                join.conjuncts(), term -> JoinKey.of(term, leftWidth) == null));
        List<Integer> outputs =
                Lists.generate(
                        Rels.width(join),
                        column ->
                                join.givesMark() && column == leftWidth
                                        ? leftWidth + rightWidth
                                        : place.applyAsInt(column));
        PlanNode node =
                new PlanNode.Join(
                        swap ? mirrored(kind) : kind,
                        (swap ? second : first).node(),
                        (swap ? first : second).node(),
                        physicalKeys,
                        EngineExpressions.lower(RexTrees.renumber(residual, place)),
                        outputs);
        return new PlacedNode(
                node,
                site.withKeys(
                        resultKeys(first.placement().keys(), second.placement().keys(), site)));
    }

    /// A column that an outer join may fill with nulls no longer tells the shard.
    private ImmutableBitSet resultKeys(
            ImmutableBitSet leftKeys, ImmutableBitSet rightKeys, Placement site) {
        if (kind != JoinKind.INNER) {
            return kind == JoinKind.FULL ? ImmutableBitSet.of() : leftKeys;
        }
        ImmutableBitSet result = leftKeys.union(rightKeys.shift(join.leftWidth()));
        for (JoinKey key : keys) {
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

package io.coppice.planner.distribute;

import io.coppice.catalog.model.Distribution;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.ShardHash;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WriteAction;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.Simplifier;
import io.coppice.planner.algebra.SortRel;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Locks rows on their shards where it does not matter which come first. Under a LIMIT, and where an
/// ORDER BY must keep two sessions from deadlock, the coordinator locks them in turn. The shards
/// then offer it somewhat more rows than it needs, since others may take some meanwhile.
///
///     LockInTurn(10)
///       Limit(104)
///         Sort
///           Gather
///             Limit(104)
///               Sort
///                 SkipLocked
record LockPlacer(Distributor distributor, LockRel rel) {
    private static final long CANDIDATES_PER_ROW = 4;
    private static final long SPARE_CANDIDATES = 64;

    /// Rows, and whether each task gives its own in the order of locking.
    private record Candidates(PlacedNode rows, boolean sorted) {}

    PlacedNode place() {
        Candidates found = candidates();
        rel.locks.forEach(lock -> distributor.written.noteLock(lock.table()));
        boolean mayWait = Lists.any(rel.locks, lock -> lock.waiting() == WriteAction.Waiting.WAIT);
        if (rel.locks.size() == 1 && !rel.withTies && isOnOneShard(found.rows())) {
            LockRel.Lock lock = rel.locks.getFirst();
            PlacedNode rows = sorted(onItsShard(found, lock));
            return locked(rows, lock, isLimited() ? lower(rel.limit) : null);
        }
        if (isLimited() || (mayWait && !rel.order.isEmpty())) {
            return inTurn(found);
        }
        for (LockRel.Lock lock : rel.locks) {
            found = new Candidates(locked(onItsShard(found, lock).rows(), lock, null), false);
        }
        return found.rows();
    }

    private boolean isLimited() {
        return !RexTrees.isNullConstant(rel.limit);
    }

    private Candidates candidates() {
        List<Integer> wideScansBefore = Lists.map(rel.locks, this::wideScans);
        PlacedNode ordered =
                isLimited()
                        ? SortPlacer.byIndex(distributor, rel.input(), rel.order, rel.limit)
                        : null;
        PlacedNode rows = ordered != null ? ordered : distributor.place(rel.input());
        for (int i = 0; i < rel.locks.size() && !distributor.options.multiShardLocks(); i++) {
            if (wideScans(rel.locks.get(i)) > wideScansBefore.get(i)) {
                throw refusal(rel.locks.get(i));
            }
        }
        return new Candidates(rows, ordered != null);
    }

    private int wideScans(LockRel.Lock lock) {
        return distributor.scans.wideScansOf(lock.table());
    }

    private static SqlError refusal(LockRel.Lock lock) {
        return SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "FOR %s is not supported for query of more than one shard",
                        lock.strength().name().replace('_', ' '))
                .hint(
                        "Compare the distribution column with one value, or set coppice.multi_shard_for_update to on.");
    }

    private boolean isOnOneShard(PlacedNode rows) {
        LockRel.Lock lock = rel.locks.getFirst();
        return !(lock.table().distribution() instanceof Distribution.Hashed hashed)
                || (rows.placement() instanceof Placement.Shards shards
                        && shards.single()
                        && shards.keys().get(lock.key())
                        && shards.layout().equals(ShardLayout.of(lock.table(), hashed)));
    }

    private Candidates onItsShard(Candidates found, LockRel.Lock lock) {
        PlacedNode rows =
                WritePlacer.onItsShard(
                        distributor, found.rows(), rel.input(), lock.table(), lock.key());
        return new Candidates(rows, found.sorted() && rows.node().equals(found.rows().node()));
    }

    private PlacedNode sorted(Candidates found) {
        return found.sorted() ? found.rows() : SortPlacer.sorted(found.rows(), rel.order);
    }

    private static PlacedNode locked(PlacedNode rows, LockRel.Lock lock, @Nullable Expr limit) {
        WriteAction action = lock.action(limit, Lists.range(0, rows.width()));
        return rows.under(new PlanNode.Write(rows.node(), action, rows.node().types()));
    }

    private PlacedNode inTurn(Candidates all) {
        List<LockRel.Lock> skipping =
                Lists.filter(rel.locks, lock -> lock.waiting() == WriteAction.Waiting.SKIP_LOCKED);
        Candidates found = all;
        for (LockRel.Lock lock : skipping) {
            found = unlocked(onItsShard(found, lock), lock);
        }
        PlacedNode offered = found.rows();
        if (isLimited() && !offered.placement().isWhole()) {
            offered = first(sorted(found));
        }
        PlacedNode rows = SortPlacer.sorted(distributor.exchanges.gather(offered), rel.order);
        return rows.under(
                new PlanNode.LockInTurn(
                        (isLimited() ? first(rows) : rows).node(),
                        Lists.map(rel.locks, LockPlacer::target),
                        lower(rel.limit),
                        tieColumns(),
                        lower(skipping.isEmpty() ? SortRel.NONE : candidateCount())));
    }

    private static Candidates unlocked(Candidates found, LockRel.Lock lock) {
        PlanNode node = new PlanNode.SkipLocked(found.rows().node(), lock.action(null, List.of()));
        return new Candidates(found.rows().under(node), found.sorted());
    }

    private PlacedNode first(PlacedNode rows) {
        return rows.under(
                new PlanNode.Limit(
                        rows.node(), lower(SortRel.NONE), lower(candidateCount()), tieColumns()));
    }

    private RexNode candidateCount() {
        RexNode fits =
                Rex.and(
                        Rex.compare(Comparison.GREATER_OR_EQUAL, rel.limit, Rex.int8(0)),
                        Rex.compare(Comparison.LESS, rel.limit, Rex.int8(Integer.MAX_VALUE)));
        RexNode scaled = Rex.invoke("*(int8,int8)", rel.limit, Rex.int8(CANDIDATES_PER_ROW));
        return Rex.nullUnless(fits, Rex.invoke("+(int8,int8)", scaled, Rex.int8(SPARE_CANDIDATES)));
    }

    private List<Integer> tieColumns() {
        return rel.withTies ? Lists.map(rel.order, SortKey::column) : List.of();
    }

    private static PlanNode.LockInTurn.Target target(LockRel.Lock lock) {
        Distribution distribution = lock.table().distribution();
        return new PlanNode.LockInTurn.Target(
                lock.action(null, List.of()),
                lock.key(),
                distribution instanceof Distribution.Hashed hashed
                        ? hashed.hash()
                        : ShardHash.DEFAULT,
                distribution.groups());
    }

    private static Expr lower(RexNode count) {
        return EngineExpressions.lower(Simplifier.simplify(count));
    }
}

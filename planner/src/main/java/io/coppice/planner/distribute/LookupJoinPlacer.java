package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Joins few rows with a large table by looking their keys up in its index, where that is cheaper than reading it.
///
/// The outer rows go to the table. If a key does not tell its shard, every shard is asked, and none of them
/// knows that a row has no match at all. Then, and if the table is itself joined to others, the keys alone go
/// there, and what they find is joined as usual:
///
///     LeftJoin(id = buyer)        LeftJoin(id = buyer)
///       few                  =>     few
///       sales                       LookupJoin(id = buyer)
///                                     Distinct(id, few)
///                                     sales
record LookupJoinPlacer(Distributor distributor, JoinRel join) {
    /// What a hash join spends on a stored row that matches nothing.
    private static final double SCAN_NANOS = 4;

    /// What it costs to put a row in a hash table, a join's or an aggregate's.
    private static final double HASH_NANOS = 30;

    /// A further row of an index's range, in lookups.
    private static final double NEXT_ROW = 0.14;

    /// Starting the fragments that send the keys ahead, in lookups.
    private static final double KEYS_AHEAD = 50;

    /// A way to look up the right side of `join`.
    ///
    /// @param direct whether the outer rows themselves can go to the table
    private record Candidate(
            JoinRel join, LookupSide side, boolean direct, double savedNanos, long maxLookups) {}

    /// Null if the join is better done otherwise.
    @Nullable PlacedNode place() {
        if (!distributor.options.lookupJoins() || !join.dropsUnmatchedRight()) {
            return null;
        }
        Candidate ofRight = candidate(join);
        Candidate ofLeft = mayLookUpLeft() ? candidate(mirrored()) : null;
        boolean mirrors =
                ofLeft != null && (ofRight == null || ofLeft.savedNanos() > ofRight.savedNanos());
        Candidate best = mirrors ? ofLeft : ofRight;
        if (best == null
                || !Rels.isSelfContained(join)
                || RexTrees.needsSession(join.getCondition())
                || RexTrees.isVolatile(join.getCondition())) {
            return null;
        }
        PlacedNode joined = best.direct() ? placeDirectly(best) : placeWithKeysAhead(best);
        if (!mirrors) {
            return joined;
        }
        List<Expr> columns = joined.columns();
        int outerWidth = best.join().leftWidth();
        List<Expr> ofOuter =
                join.kind == JoinKind.INNER ? columns.subList(0, outerWidth) : List.of();
        return joined.project(Lists.concat(columns.subList(outerWidth, columns.size()), ofOuter));
    }

    private boolean mayLookUpLeft() {
        boolean asksOnlyForKeys =
                join.kind == JoinKind.SEMI
                        && !join.keys().isEmpty()
                        && join.keys().size() == join.conjuncts().size()
                        && distributor.options.nonColocatedJoins();
        return (join.kind == JoinKind.INNER || asksOnlyForKeys)
                && distributor.estimator.of(join.getRight()).rows()
                                * distributor.options.lookupNanos()
                        < distributor.estimator.rowsScanned(join.getLeft()) * HASH_NANOS;
    }

    /// An inner join that has the left side on its right.
    private JoinRel mirrored() {
        if (join.kind == JoinKind.SEMI) {
            return withDistinctKeys(
                    join.getRight(), join.getLeft(), Lists.map(join.keys(), JoinKey::swapped));
        }
        IntUnaryOperator place = Rels.swapping(join.leftWidth(), Rels.width(join.getRight()));
        RelNode outer = join.getRight();
        RelNode inner = join.getLeft();
        return new JoinRel(
                JoinKind.INNER, outer, inner, RexTrees.renumber(join.getCondition(), place));
    }

    /// The rows of `many` that have the keys of some row of `few`, each once and after those keys.
    private static JoinRel withDistinctKeys(RelNode few, RelNode many, List<JoinKey> keys) {
        RelNode values = Rels.distinct(Rels.project(few, Lists.map(keys, JoinKey::left)));
        List<RexNode> terms = new ArrayList<>();
        for (JoinKey key : keys) {
            RexNode value = Rels.column(values, terms.size());
            RexNode stored = RexTrees.shift(key.right(), keys.size());
            terms.add(key.nullsMatch() ? Rex.notDistinct(value, stored) : Rex.equal(value, stored));
        }
        return new JoinRel(JoinKind.INNER, values, many, Rex.and(terms)).withSemiJoinDone();
    }

    private @Nullable Candidate candidate(JoinRel oriented) {
        Estimator estimator = distributor.estimator;
        double lookupNanos = (double) distributor.options.lookupNanos();
        double outerRows = estimator.of(oriented.getLeft()).rows();
        if (outerRows * lookupNanos >= estimator.rowsScanned(oriented.getRight()) * HASH_NANOS) {
            return null;
        }
        return LookupSide.of(oriented.getRight(), probes(oriented)).stream()
                .flatMap(side -> Stream.ofNullable(candidate(oriented, side)))
                .max(Comparator.comparingDouble(Candidate::savedNanos))
                .orElse(null);
    }

    private @Nullable Candidate candidate(JoinRel oriented, LookupSide side) {
        Estimator estimator = distributor.estimator;
        double lookupNanos = (double) distributor.options.lookupNanos();
        double outerRows = estimator.of(oriented.getLeft()).rows();
        // A join that gives few rows can drive lookups of its own.
        boolean narrowAlready =
                side.joins() && estimator.of(oriented.getRight()).rows() <= outerRows;
        ScanPlacer.LookupWork work = narrowAlready ? null : distributor.scans.lookupWork(side);
        if (work == null) {
            return null;
        }
        boolean routed = isRouted(side, work.placement());
        boolean direct =
                !side.joins() && (routed || (oriented.kind == JoinKind.INNER && !side.groups()));
        if (!direct && !canSendKeysAhead(oriented, side)) {
            return null;
        }
        int tasks =
                work.placement() instanceof Placement.Shards shards && !shards.single()
                        ? shards.layout().groups().size()
                        : 1;
        double lookups = work.ranges() * (routed ? 1 : tasks);
        double nanosPerKey =
                lookupNanos * (lookups + NEXT_ROW * Math.max(0, work.rows() - lookups));
        double nanos = outerRows * nanosPerKey + (direct ? 0 : KEYS_AHEAD * lookupNanos);
        double grouped = side.groups() ? estimator.rowsPassing(side.scan(), side.terms()) : 0;
        double savedNanos = work.rowsReadOtherwise() * SCAN_NANOS + grouped * HASH_NANOS - nanos;
        double breakEven =
                work.storedRows() * (SCAN_NANOS + HASH_NANOS) / nanosPerKey / (routed ? tasks : 1);
        return savedNanos <= 0
                ? null
                : new Candidate(oriented, side, direct, savedNanos, Math.max(1, (long) breakEven));
    }

    /// Numbered as in `PlanNode.Join.outerKeys`. An index does not find nulls.
    private List<LookupSide.Probe> probes(JoinRel oriented) {
        Estimator estimator = distributor.estimator;
        List<JoinKey> alternatives =
                AlternativeKeys.of(
                                oriented,
                                estimator.of(oriented.getLeft()),
                                estimator.of(oriented.getRight()))
                        .keys();
        List<JoinKey> keys = Lists.concat(oriented.keys(), alternatives);
        List<RexNode> outer =
                Lists.generate(keys.size(), i -> Rex.outer(i, Rex.type(keys.get(i).left())));
        List<LookupSide.Probe> probes = new ArrayList<>();
        for (int i = 0; i < oriented.keys().size(); i++) {
            if (!keys.get(i).nullsMatch()) {
                probes.add(new LookupSide.Probe(keys.get(i).right(), List.of(outer.get(i))));
            }
        }
        Set<RexNode> compared = Set.copyOf(Lists.map(alternatives, JoinKey::right));
        if (compared.size() == 1 && !Lists.any(alternatives, JoinKey::nullsMatch)) {
            probes.add(
                    new LookupSide.Probe(
                            alternatives.getFirst().right(),
                            outer.subList(oriented.keys().size(), outer.size())));
        }
        return probes;
    }

    /// Whether one task has all the matches of an outer row, and the row tells which.
    private static boolean isRouted(LookupSide side, Placement placement) {
        if (!(placement instanceof Placement.Shards shards) || shards.single()) {
            return true;
        }
        for (LookupSide.Probe probe : side.probes()) {
            int column = RexTrees.columnIndex(probe.inner());
            if (column >= 0
                    && shards.keys().get(column)
                    && probe.outerKeys().size() == 1
                    && shards.layout().accepts(Rex.type(probe.outerKeys().getFirst()))) {
                return true;
            }
        }
        return false;
    }

    private boolean canSendKeysAhead(JoinRel oriented, LookupSide side) {
        return distributor.options.nonColocatedJoins()
                && !Lists.any(
                        side.probes(),
                        probe -> probe.outerKeys().size() > 1 || RexTrees.mayFail(probe.inner()))
                && !Rels.isVolatile(oriented.getLeft());
    }

    private PlacedNode placeDirectly(Candidate chosen) {
        LookupSide side = chosen.side();
        RelNode inner = side.over(Rels.filter(side.scan(), side.correlatedTerms()));
        JoinSides sides =
                JoinSides.placeForLookups(distributor, chosen.join(), inner, chosen.maxLookups());
        return new JoinPlacer(distributor, sides).place();
    }

    private PlacedNode placeWithKeysAhead(Candidate chosen) {
        LookupSide side = chosen.side();
        JoinRel whole = chosen.join();
        List<RexNode> outerKeys = Lists.map(whole.keys(), JoinKey::left);
        List<JoinKey> keys =
                Lists.map(
                        side.probes(),
                        probe ->
                                new JoinKey(
                                        RexTrees.substituteOuter(
                                                probe.outerKeys().getFirst(), outerKeys),
                                        probe.inner(),
                                        false));
        Supplier<RelNode> outer = Rels.readable("outer", whole.getLeft());
        RelNode found = withDistinctKeys(outer.get(), Rels.filter(side.scan(), side.terms()), keys);
        RelNode inner = side.over(Rels.select(found, Lists.range(keys.size(), Rels.width(found))));
        return new JoinPlacer(
                        distributor, JoinSides.place(distributor, whole.with(outer.get(), inner)))
                .place();
    }
}

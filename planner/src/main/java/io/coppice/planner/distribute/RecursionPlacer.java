package io.coppice.planner.distribute;

import io.coppice.catalog.model.Topology;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinKey;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.planner.estimate.Estimate;
import io.coppice.planner.estimate.Estimator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// A recursion over much data runs on every shard of its largest table, whose tasks shuffle the new
/// rows of each round among themselves. Any other runs in one task, where a round costs next to nothing.
record RecursionPlacer(Distributor distributor, RecursionRel recursion) {
    /// A walk along a chain may take a round for each row, and each spread round makes all tasks meet.
    private static final int PATIENCE_WITH_CHAINS = 64;

    private static final double FEW_ROWS = 100;
    private static final double MAX_GROWTH_OF_CHAIN = 1.25;

    /// The rows of one table that a step reads.
    private record Source(Placement placement, double bytes) {}

    PlacedNode place() {
        Placement enclosing = distributor.recursionSite;
        PlacedNode seed = distributor.place(recursion.getInput(0));
        Placement site = Rels.isSelfContained(recursion) ? siteFor(seed) : enclosing;
        PlacedNode placed =
                site.isWhole() ? inOneTask(seed, site) : spread(seed, (Placement.Shards) site);
        distributor.recursionSite = enclosing;
        return placed;
    }

    private PlacedNode inOneTask(PlacedNode seed, Placement site) {
        PlacedNode first = distributor.exchanges.copyTo(seed, site);
        distributor.recursionSite = site;
        PlacedNode step =
                distributor.exchanges.copyTo(distributor.place(recursion.getInput(1)), site);
        return new PlacedNode(recur(first, step, false), site);
    }

    /// It is a fragment of its own, since an operator above might leave it unrun in one task.
    private PlacedNode spread(PlacedNode seed, Placement.Shards site) {
        PlacedNode first = settle(seed, site.layout());
        distributor.recursionSite = recursion.distinct ? first.placement() : site;
        PlacedNode step = settle(distributor.place(recursion.getInput(1)), site.layout());
        PlacedNode rows =
                new PlacedNode(
                        recur(first, step, true), recursion.distinct ? first.placement() : site);
        return rows.under(distributor.exchanges.send(rows, new Routing.SameShard(), ""));
    }

    /// Under UNION, equal rows must meet in the task that remembers them.
    private PlacedNode settle(PlacedNode rows, ShardLayout layout) {
        if (!recursion.distinct) {
            return distributor.exchanges.spreadOver(rows, layout);
        }
        Estimate step = distributor.estimator.of(recursion.getInput(1));
        int key =
                Collections.max(
                        Lists.range(0, rows.width()), Comparator.comparingDouble(step::distinct));
        return distributor.exchanges.repartition(rows, rows.columns().get(key), layout.forAnyKey());
    }

    private PlanNode recur(PlacedNode seed, PlacedNode step, boolean spread) {
        return new PlanNode.Recursion(
                recursion.recursion, seed.node(), step.node(), recursion.distinct, spread);
    }

    private Placement siteFor(PlacedNode seed) {
        if (Rels.contains(
                recursion,
                node ->
                        node instanceof SessionRel
                                || Rels.writes(node)
                                || Rels.expressions(node).stream()
                                        .anyMatch(RexTrees::needsSession))) {
            return new Placement.Coordinator();
        }
        List<Source> sources = new ArrayList<>();
        addSources(recursion.getInput(1), sources);
        sources.add(
                new Source(
                        seed.placement(), distributor.estimator.of(recursion.getInput(0)).bytes()));
        sources.sort(Comparator.comparingDouble(Source::bytes).reversed());
        List<Source> scattered = Lists.filter(sources, source -> !source.placement().isWhole());
        if (!scattered.isEmpty()
                && scattered.stream().mapToDouble(Source::bytes).sum()
                        >= (double) distributor.options.singleTaskRecursionBytes()
                                * (staysNarrow() ? PATIENCE_WITH_CHAINS : 1)
                && !distributor.mayStopEarly
                && Rels.width(recursion) > 0
                && canSpread(recursion.getInput(1))) {
            return Placement.Shards.all(
                    ((Placement.Shards) scattered.getFirst().placement()).layout(),
                    ImmutableBitSet.of());
        }
        List<Placement> places = Lists.map(sources, Source::placement);
        Placement fallback =
                places.stream().allMatch(place -> place.isAvailableAt(new Placement.Coordinator()))
                        ? new Placement.Coordinator()
                        : Placement.Shards.group(Topology.HOME_GROUP);
        return places.stream()
                .filter(place -> place instanceof Placement.Shards && place.isWhole())
                .findFirst()
                .orElse(fallback)
                .withKeys(ImmutableBitSet.of());
    }

    /// Whether it starts from a few rows, each of which leads to about one more.
    private boolean staysNarrow() {
        return distributor.estimator.of(recursion.getInput(0)).rows() <= FEW_ROWS
                && distributor.estimator.of(recursion.getInput(1)).rows()
                        <= MAX_GROWTH_OF_CHAIN * Estimator.ROWS_PER_ROUND;
    }

    /// Whether nothing in a step needs all the rows of a round in one task.
    private static boolean canSpread(RelNode rel) {
        if (Rels.isSelfContained(rel)) {
            return true;
        }
        boolean splits =
                switch (rel) {
                    case AggregateRel aggregate -> !aggregate.keys.isEmpty();
                    case WindowRel window -> !window.partition.isEmpty();
                    case JoinRel join ->
                            join.kind != JoinKind.FULL
                                    || !JoinKey.all(join.conjuncts(), join.leftWidth()).isEmpty();
                    case SortRel _, RecursionRel _, SharedRel _ -> false;
                    default -> true;
                };
        return splits && rel.getInputs().stream().allMatch(RecursionPlacer::canSpread);
    }

    private void addSources(RelNode rel, List<Source> sources) {
        if ((rel instanceof LogicalFilter filter ? filter.getInput() : rel)
                instanceof ScanRel scan) {
            List<RexNode> terms =
                    rel instanceof LogicalFilter filter
                            ? RexTrees.conjuncts(filter.getCondition())
                            : List.of();
            sources.add(
                    new Source(
                            distributor.scans.place(scan, terms).placement(),
                            distributor.estimator.of(rel).bytes()));
        } else if (rel instanceof SharedRel reading) {
            addSources(reading.query.body(), sources);
        } else {
            rel.getInputs().forEach(input -> addSources(input, sources));
        }
    }
}

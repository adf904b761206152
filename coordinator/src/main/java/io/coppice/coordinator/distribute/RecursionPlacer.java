package io.coppice.coordinator.distribute;

import io.coppice.coordinator.algebra.RecursionRel;
import io.coppice.coordinator.algebra.Rels;
import io.coppice.coordinator.algebra.RexTrees;
import io.coppice.coordinator.algebra.ScanRel;
import io.coppice.coordinator.algebra.SessionRel;
import io.coppice.coordinator.algebra.WriteRel;
import io.coppice.engine.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.util.ImmutableBitSet;

/// A recursion runs in one task: on the shard that has all that it reads, or else on the coordinator.
record RecursionPlacer(Distributor distributor, RecursionRel recursion) {
    Placed place() {
        Placement enclosing = distributor.recursionSite;
        Placed seed = distributor.place(recursion.getInput(0));
        Placement site = Rels.isSelfContained(recursion) ? siteFor(seed) : enclosing;
        PlanNode first = distributor.exchanges.copyTo(seed, site).node();
        distributor.recursionSite = site;
        PlanNode step =
                distributor.exchanges.copyTo(distributor.place(recursion.getInput(1)), site).node();
        distributor.recursionSite = enclosing;
        return new Placed(
                new PlanNode.Recursion(recursion.recursion, first, step, recursion.distinct), site);
    }

    private Placement siteFor(Placed seed) {
        if (Rels.contains(
                recursion,
                node ->
                        node instanceof SessionRel
                                || node instanceof WriteRel
                                || Rels.expressions(node).stream()
                                        .anyMatch(RexTrees::needsSession))) {
            return new Placement.Coordinator();
        }
        List<Placement> inputs = new ArrayList<>(List.of(seed.placement()));
        addScans(recursion.getInput(1), inputs);
        Placement site =
                inputs.stream()
                        .filter(Placement.Shards.class::isInstance)
                        .findFirst()
                        .orElse(new Placement.Coordinator())
                        .withKeys(ImmutableBitSet.of());
        return inputs.stream().allMatch(input -> input.isAvailableAt(site))
                ? site
                : new Placement.Coordinator();
    }

    private void addScans(RelNode rel, List<Placement> placements) {
        if (rel instanceof ScanRel scan) {
            placements.add(distributor.scans.place(scan, List.of()).placement());
        } else if (rel instanceof LogicalFilter filter
                && filter.getInput() instanceof ScanRel scan) {
            placements.add(
                    distributor
                            .scans
                            .place(scan, RexTrees.conjuncts(filter.getCondition()))
                            .placement());
        } else {
            rel.getInputs().forEach(input -> addScans(input, placements));
        }
    }
}

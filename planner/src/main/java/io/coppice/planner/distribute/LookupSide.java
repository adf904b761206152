package io.coppice.planner.distribute;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.WindowRel;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A side of a join that is one table, and of which the rows for some keys can be computed apart from the rest:
/// nothing above the table mixes the rows of different keys.
///
/// @param above the nodes over the table and its filter, from the top down
/// @param terms the table's filter
record LookupSide(List<RelNode> above, ScanRel scan, List<RexNode> terms, List<Probe> probes) {
    /// An expression that must equal one of some outer keys, which are `Rex.outer` values.
    record Probe(RexNode inner, List<RexNode> outerKeys) {}

    /// Null if `rel` is no such side.
    static @Nullable LookupSide of(RelNode rel, List<Probe> probes) {
        List<RelNode> above = new ArrayList<>();
        List<Probe> below = probes;
        for (RelNode node = rel; ; node = node.getInput(0)) {
            if (Lists.any(
                    Rels.expressions(node),
                    value -> RexTrees.isVolatile(value) || RexTrees.needsSession(value))) {
                return null;
            }
            if (node instanceof ScanRel scan) {
                return new LookupSide(above, scan, List.of(), below);
            }
            if (node instanceof LogicalFilter filter && filter.getInput() instanceof ScanRel scan) {
                return new LookupSide(
                        above, scan, RexTrees.conjuncts(filter.getCondition()), below);
            }
            below = below(node, below);
            if (below.isEmpty()) {
                return null;
            }
            above.add(node);
        }
    }

    /// The probes that can be put to the node's input instead.
    private static List<Probe> below(RelNode node, List<Probe> probes) {
        List<Probe> below = new ArrayList<>();
        for (Probe probe : probes) {
            int column = RexTrees.columnIndex(probe.inner());
            RexNode inner =
                    switch (node) {
                        case LogicalFilter _ -> probe.inner();
                        case LogicalProject project ->
                                RexTrees.substitute(probe.inner(), project.getProjects());
                        case WindowRel window when window.partition.contains(column) ->
                                probe.inner();
                        case AggregateRel aggregate
                                when column >= 0 && column < aggregate.keys.size() ->
                                RexTrees.renumber(probe.inner(), aggregate.keys::get);
                        default -> null;
                    };
            if (inner != null) {
                below.add(new Probe(inner, probe.outerKeys()));
            }
        }
        return below;
    }

    /// Whether it brings rows together, as an aggregate or a window does.
    boolean groups() {
        return Lists.any(above, node -> node instanceof AggregateRel || node instanceof WindowRel);
    }

    /// The table's filter for one outer row.
    List<RexNode> correlatedTerms() {
        return Lists.concat(
                terms, Lists.map(probes, probe -> Rex.in(probe.inner(), probe.outerKeys())));
    }

    /// The side with other rows in the place of its filtered table.
    RelNode over(RelNode rows) {
        RelNode rebuilt = rows;
        for (RelNode node : above.reversed()) {
            rebuilt = Rels.withInputs(node, List.of(rebuilt));
        }
        return rebuilt;
    }
}

package io.coppice.planner.rule;

import io.coppice.catalog.model.Index;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.JoinKind;
import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.ScanRel;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.jspecify.annotations.Nullable;

/// Merges the states that an aggregate projection keeps, in place of reading its table's rows.
///
///     Aggregate(day(at), name; count(*))        Aggregate(day(hour), name; sum(count))
///       Join(id = site)                    =>     Join(id = site)
///         Filter(site < 10)                         Rollup(site, hour, count) where site < 10
///           views                                   sites
///         sites
///
/// All that lies between must treat the rows of one group alike. It never looks below a barrier, so a role that a
/// policy binds learns nothing from groups, not even how many there are.
final class UseAggregateProjection extends Rewrite<AggregateRel> {
    private record Answer(ProjectionMatch match, RelNode rel) {}

    UseAggregateProjection() {
        super(AggregateRel.class);
    }

    @Override
    @Nullable RelNode apply(AggregateRel aggregate) {
        if (!Rels.contains(aggregate, UseAggregateProjection::hasProjection)
                || Rels.isVolatile(aggregate)) {
            return null;
        }
        return search(aggregate, aggregate.input().stripped(), List.of());
    }

    private static boolean hasProjection(RelNode node) {
        return node instanceof ScanRel scan
                && Lists.any(scan.table.indexes(), Index::isAggregateProjection);
    }

    /// @param above the nodes from this one's parent up to the aggregate's input
    private static @Nullable RelNode search(
            AggregateRel aggregate, RelNode node, List<ProjectionMatch.Step> above) {
        if (node instanceof ScanRel scan) {
            return bestAnswer(aggregate, scan, above);
        }
        for (int input = 0; input < inputsThatKeepGroups(node); input++) {
            RelNode answer =
                    search(
                            aggregate,
                            node.getInput(input).stripped(),
                            Lists.concat(List.of(new ProjectionMatch.Step(node, input)), above));
            if (answer != null) {
                return answer;
            }
        }
        return null;
    }

    /// A side that may be padded with nulls would have rows that belong to no group.
    private static int inputsThatKeepGroups(RelNode node) {
        if (node instanceof JoinRel join) {
            return join.kind == JoinKind.INNER ? 2 : join.kind == JoinKind.FULL ? 0 : 1;
        }
        return node instanceof LogicalProject || node instanceof LogicalFilter ? 1 : 0;
    }

    private static @Nullable RelNode bestAnswer(
            AggregateRel aggregate, ScanRel scan, List<ProjectionMatch.Step> path) {
        Answer best = null;
        for (Index projection : scan.table.indexes()) {
            if (projection.isAggregateProjection()
                    && projection.columnsRead().stream().allMatch(id -> scan.indexOf(id) >= 0)) {
                ProjectionMatch match = new ProjectionMatch(scan, projection);
                RelNode answer = match.answer(aggregate, path);
                if (answer != null && (best == null || match.isBetterThan(best.match()))) {
                    best = new Answer(match, answer);
                }
            }
        }
        return best == null ? null : best.rel();
    }
}

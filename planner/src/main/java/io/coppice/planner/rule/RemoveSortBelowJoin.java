package io.coppice.planner.rule;

import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SortRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.jspecify.annotations.Nullable;

/// A join keeps no order, so its inputs need none. A volatile projection may count on the order of its rows.
///
///     Join              Join
///       Sort(a)    =>     a
///       b                 b
final class RemoveSortBelowJoin extends Rewrite<JoinRel> {
    RemoveSortBelowJoin() {
        super(JoinRel.class);
    }

    @Override
    @Nullable RelNode apply(JoinRel join) {
        RelNode result = Rels.mapInputs(join, RemoveSortBelowJoin::unsorted);
        return result.equals(join) ? null : result;
    }

    private static RelNode unsorted(RelNode rel) {
        return switch (rel.stripped()) {
            case SortRel sort when !sort.limits() -> sort.input();
            case LogicalProject project -> {
                RelNode result = Rels.mapInputs(rel, RemoveSortBelowJoin::unsorted);
                yield result.equals(rel) || Rels.isVolatile(project) ? rel : result;
            }
            default -> rel;
        };
    }
}

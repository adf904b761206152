package io.coppice.planner.bind;

import io.coppice.planner.algebra.AggregateRel;
import io.coppice.planner.algebra.JoinRel;
import io.coppice.planner.algebra.LateralRel;
import io.coppice.planner.algebra.LockRel;
import io.coppice.planner.algebra.RecursionRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.sql.ast.Query;
import org.apache.calcite.rel.RelNode;

/// Tells whether PostgreSQL lets a cursor go backward that was declared with neither SCROLL nor NO SCROLL.
/// It does if the top of its plan scans or sorts.
final class BackwardScan {
    private BackwardScan() {}

    static boolean suits(Query query, RelNode rows) {
        boolean onlyComputes =
                query.orderBy().isEmpty()
                        && query.body() instanceof Query.Select select
                        && select.from().isEmpty();
        return !onlyComputes && suits(rows);
    }

    /// What has no input is a scan, and so is a call in FROM.
    private static boolean suits(RelNode rel) {
        return switch (rel) {
            case SortRel sort -> !sort.keys.isEmpty() || suits(sort.input());
            case UnnestRel unnest -> Rels.isUnit(unnest.input());
            case JoinRel _, LateralRel _, AggregateRel _, WindowRel _, LockRel _ -> false;
            case RecursionRel _ -> true;
            default -> rel.getInputs().stream().allMatch(BackwardScan::suits);
        };
    }
}

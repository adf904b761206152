package io.coppice.coordinator.session;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.PlannedStatement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An upsert with RETURNING numbers its rows from one, and sorts what it returns by that. This keeps the
/// number in the result, as a last column, to tell which rows were skipped.
final class RowNumbers {
    private final List<Fragment> fragments;

    private RowNumbers(DistributedPlan plan) {
        fragments = new ArrayList<>(plan.fragments());
    }

    /// Null if the result is not sorted so.
    static @Nullable PlannedStatement addTo(PlannedStatement upsert) {
        DistributedPlan plan = upsert.plan();
        RowNumbers numbers = new RowNumbers(plan);
        if (!numbers.addTo(plan.result().id())) {
            return null;
        }
        DistributedPlan numbered =
                new DistributedPlan(
                        numbers.fragments,
                        plan.initPlans(),
                        plan.stages(),
                        plan.sequels(),
                        plan.parents(),
                        plan.writtenPartitions());
        return new PlannedStatement(numbered, upsert.description(), upsert.literals());
    }

    private boolean addTo(int fragmentId) {
        int place = Lists.map(fragments, Fragment::id).indexOf(fragmentId);
        Fragment fragment = fragments.get(place);
        PlanNode root = numbered(fragment.root());
        if (root != null) {
            fragments.set(
                    place, new Fragment(fragmentId, root, fragment.site(), fragment.routing()));
        }
        return root != null;
    }

    private @Nullable PlanNode numbered(PlanNode step) {
        return switch (step) {
            case PlanNode.Sort sort -> {
                List<SqlType> types = sort.types();
                List<Integer> columns =
                        Lists.append(Lists.range(0, types.size()), sort.keys().getFirst().column());
                yield new PlanNode.Project(
                        sort,
                        Lists.map(columns, column -> new Expr.Column(column, types.get(column))));
            }
            case PlanNode.Project(var input, var expressions) -> {
                PlanNode rows = numbered(input);
                Expr number = new Expr.Column(input.types().size(), SqlType.INT8);
                yield rows == null
                        ? null
                        : new PlanNode.Project(rows, Lists.append(expressions, number));
            }
            case PlanNode.Receive(int sender, var alias, var types) ->
                    addTo(sender)
                            ? new PlanNode.Receive(sender, alias, Lists.append(types, SqlType.INT8))
                            : null;
            default -> null;
        };
    }
}

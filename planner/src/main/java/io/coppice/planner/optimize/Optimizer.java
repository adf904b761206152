package io.coppice.planner.optimize;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.estimate.Estimator;
import io.coppice.planner.rule.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/// Runs the passes, and the phases of rules between them, over a statement and over each query that it shares or runs first.
public final class Optimizer {
    private final Estimator estimator;
    private final int parameterCount;
    private final boolean projections;
    private final SubqueryRemover subqueries = new SubqueryRemover(this::runFirst);
    private final List<RelNode> initQueries = new ArrayList<>();
    private final Map<RelNode, RexNode> initValues = new HashMap<>();

    /// Each after those that it reads.
    private final SequencedSet<SharedQuery> shared = new LinkedHashSet<>();

    private Optimizer(Estimator estimator, int parameterCount, boolean projections) {
        this.projections = projections;
        this.estimator = estimator;
        this.parameterCount = parameterCount;
    }

    /// @param projections whether aggregate projections may be used
    public static LogicalPlan optimize(
            LogicalPlan program, int parameterCount, Estimator estimator, boolean projections) {
        return new Optimizer(estimator, parameterCount, projections).run(program);
    }

    private LogicalPlan run(LogicalPlan program) {
        List<RelNode> roots = Lists.map(Normalizer.normalize(program), this::flatten);
        program.allEffects().forEach(this::flattenShared);
        narrowShared(roots, program.allEffects());
        shared.forEach(query -> query.replaceBody(orderJoins(query.body())));
        ColumnPruner pruner = new ColumnPruner();
        List<RelNode> pruned = Lists.map(roots, root -> pruner.keepAll(orderJoins(root)));
        List<RelNode> prunedInitQueries =
                Lists.map(initQueries, query -> pruner.keepAll(orderJoins(query)));
        shared.reversed().forEach(pruner::pruneBody);
        return program.with(pruned, prunedInitQueries);
    }

    private RelNode flatten(RelNode rel) {
        RelNode pushed = Phase.PUSH_FILTERS.apply(subqueries.apply(rel));
        RelNode flat =
                Phase.SIMPLIFY_AGGREGATES.apply(
                        projections ? Phase.USE_PROJECTIONS.apply(pushed) : pushed);
        Rels.forEach(
                flat,
                node -> {
                    if (node instanceof SharedRel reading) {
                        flattenShared(reading.query);
                    }
                });
        return flat;
    }

    private void narrowShared(List<RelNode> roots, List<SharedQuery> effects) {
        SharedFilters filters = new SharedFilters();
        Lists.concat(initQueries, roots).forEach(filters::noteReadingsIn);
        for (SharedQuery query : shared.reversed()) {
            if (!effects.contains(query)) {
                filters.narrow(query);
            }
            filters.noteReadingsIn(query.body());
        }
    }

    private RelNode orderJoins(RelNode rel) {
        RelNode ordered = JoinOrder.apply(Phase.REDUCE_GROUPS.apply(rel), estimator);
        return withoutBarriers(Phase.AGGREGATE_EARLY.apply(ordered));
    }

    /// No condition moves after this, and a barrier would only hide its table's indexes from joins and sorts.
    private static RelNode withoutBarriers(RelNode rel) {
        return CheckRel.isBarrier(rel)
                ? withoutBarriers(rel.getInput(0))
                : Rels.mapInputs(rel, Optimizer::withoutBarriers);
    }

    private void flattenShared(SharedQuery query) {
        if (!shared.contains(query)) {
            query.replaceBody(flatten(query.body()));
            shared.add(query);
        }
    }

    /// The parameter that holds the one value of a query.
    private RexNode runFirst(RelNode query) {
        RexNode value = initValues.get(query);
        if (value == null) {
            RelNode flat = flatten(query);
            value =
                    Rex.leaf(
                            new Expr.Parameter(
                                    parameterCount + initQueries.size(),
                                    Rels.types(query).getFirst()));
            initQueries.add(flat);
            initValues.put(query, value);
        }
        return value;
    }
}

package io.coppice.planner.rule;

import io.coppice.planner.algebra.Rels;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleOperand;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/// A set of rules that Hep applies until none fires. At each node it tries them in the order given.
@SuppressWarnings("ImmutableEnumChecker") // Rules and programs have no state.
public enum Phase {
    /// Moves each condition as close to its table as it may go, and adds those that it implies for other tables.
    PUSH_FILTERS(
            // Hep's arbitrary order starts at the root, and follows a filter down without starting
            // again.
            HepMatchOrder.ARBITRARY,
            StockRules.MERGE_FILTERS,
            new SimplifyFilter(),
            new RemoveFalseFilter(),
            new PushFilterThroughPinnedFilter(),
            new PushFilterThroughProject(),
            StockRules.PUSH_FILTER_THROUGH_UNION,
            new PushFilterThroughSort(),
            new PushFilterThroughBarrier(),
            new PushFilterThroughAggregate(),
            new PushFilterThroughWindow(),
            new PushFilterThroughUnnest(),
            new ConvertLeftJoinToAntiJoin(),
            new StrengthenOuterJoin(),
            new PushFilterIntoJoin(),
            new PushJoinCondition(),
            new RemoveSortBelowJoin(),
            new DeriveFiltersFromOr(),
            new DeriveNotNullKeys(),
            new DeriveTransitiveFilters(),
            new MergeProjects()),

    /// While aggregates still read as they were written, answers them from projections.
    USE_PROJECTIONS(HepMatchOrder.BOTTOM_UP, new UseAggregateProjection()),

    /// Gives aggregates the forms that are cheapest to compute and to spread.
    SIMPLIFY_AGGREGATES(
            HepMatchOrder.ARBITRARY,
            new SplitDistinctAggregates(),
            new CountRowsForNotNullColumn(),
            new CountZeroAddends()),

    /// Before joins are ordered, spares aggregates the groups that a join would drop.
    REDUCE_GROUPS(HepMatchOrder.BOTTOM_UP, new AddSemiJoinBelowAggregate()),

    /// Once joins are ordered, spares them the rows that an aggregate would merge.
    AGGREGATE_EARLY(HepMatchOrder.BOTTOM_UP, new PushAggregateThroughJoin());

    private final List<RelOptRule> rules;
    private final HepProgram program;

    Phase(HepMatchOrder order, RelOptRule... rules) {
        this.rules = List.of(rules);
        this.program =
                HepProgram.builder().addMatchOrder(order).addRuleCollection(this.rules).build();
    }

    public List<RelOptRule> rules() {
        return rules;
    }

    /// The query must have no subquery left, and its cluster an [io.coppice.planner.estimate.Estimator].
    public RelNode apply(RelNode rel) {
        // Most statements give a phase nothing to do, which is quicker to see than Hep's graph is
        // to build.
        if (!Rels.contains(rel, this::mayChange)) {
            return rel;
        }
        HepPlanner planner = (HepPlanner) rel.getCluster().getPlanner();
        planner.setRoot(rel);
        planner.executeProgram(program);
        return planner.buildFinalPlan();
    }

    private boolean mayChange(RelNode node) {
        for (RelOptRule rule : rules) {
            if (matches(rule.getOperand(), node)
                    && (!(rule instanceof Rewrite<?> rewrite) || rewrite.changes(node))) {
                return true;
            }
        }
        return false;
    }

    private static boolean matches(RelOptRuleOperand pattern, RelNode node) {
        List<RelOptRuleOperand> below = pattern.getChildOperands();
        return pattern.matches(node)
                && (below.isEmpty() || matches(below.getFirst(), node.getInput(0)));
    }
}

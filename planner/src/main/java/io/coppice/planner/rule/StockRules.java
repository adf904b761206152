package io.coppice.planner.rule;

import io.coppice.planner.algebra.UnionRel;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/// Calcite's own rules, kept off the conditions that must stay where they were written.
///
/// Its other rules for filters, projections and joins repeat volatile calls, take Calcite's literals for granted, or
/// match only its own sorts, aggregates and values.
final class StockRules {
    /// Calcite's simplifier compares values in its own way, which is not PostgreSQL's.
    private static final RelBuilderFactory BUILDER =
            RelBuilder.proto(RelBuilder.Config.DEFAULT.withSimplify(false));

    ///     Filter(b)          Filter(a AND b)
    ///       Filter(a)   =>     input
    ///         input
    static final RelOptRule MERGE_FILTERS =
            FilterMergeRule.Config.DEFAULT
                    .withOperandSupplier(StockRules::overMovableFilter)
                    .withRelBuilderFactory(BUILDER)
                    .withDescription("MergeFilters")
                    .toRule();

    ///     Filter(c)         Union
    ///       Union      =>     Filter(c, first)
    ///         first           Filter(c, second)
    ///         second
    static final RelOptRule PUSH_FILTER_THROUGH_UNION =
            FilterSetOpTransposeRule.Config.DEFAULT
                    .withOperandSupplier(StockRules::overUnion)
                    .withRelBuilderFactory(BUILDER)
                    .withDescription("PushFilterThroughUnion")
                    .toRule();

    private StockRules() {}

    private static RelRule.OperandDetailBuilder<LogicalFilter> movableFilter(
            RelRule.OperandBuilder builder) {
        return builder.operand(LogicalFilter.class)
                .predicate(filter -> FilterTerms.isMovable(filter.getCondition()));
    }

    private static RelRule.Done overUnion(RelRule.OperandBuilder top) {
        return movableFilter(top).oneInput(below -> below.operand(UnionRel.class).anyInputs());
    }

    private static RelRule.Done overMovableFilter(RelRule.OperandBuilder top) {
        return movableFilter(top).oneInput(below -> movableFilter(below).anyInputs());
    }
}

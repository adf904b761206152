package io.coppice.planner.estimate;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.EngineExpressions;
import io.coppice.planner.algebra.RelProperties;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.ScanRel;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/// Puts an execution's values into a table's filter, so that it is estimated as one with literals would be. Only ranges
/// and arrays on indexed columns get theirs: the rows that they pass differ widely, and decide whether an index pays.
/// Lifted literals get theirs on any column.
record FilterValues(ParameterValues values, ScanRel scan, Estimate stored) {
    /// The number of rows that pass a condition on one column, within a factor of two.
    private record Magnitude(Expr subject, Estimate column)
            implements ParameterValues.Question<Integer> {
        /// One plan serves all counts up to this.
        private static final double FEW_ROWS = 16;

        @Override
        public Integer answer(Expr bound) {
            SqlType type = subject.conjuncts().getFirst().children().getFirst().type();
            RexNode condition = EngineExpressions.lift(bound, _ -> Rex.column(0, type));
            double rows = Selectivity.filter(column, RexTrees.conjuncts(condition)).rows();
            return Math.getExponent(Math.max(FEW_ROWS, rows));
        }
    }

    List<RexNode> into(List<RexNode> terms) {
        List<RexNode> telling = Lists.filter(terms, this::dependsOnValue);
        if (telling.isEmpty()) {
            return terms;
        }
        for (int column : ImmutableBitSet.of(Lists.map(telling, RelProperties::restrictedColumn))) {
            RexNode condition =
                    Rex.and(
                            Lists.filter(
                                    telling,
                                    term -> RelProperties.restrictedColumn(term) == column));
            Expr subject = EngineExpressions.lower(RexTrees.renumber(condition, _ -> 0));
            if (ParameterValues.varies(subject)) {
                values.ask(
                        new Magnitude(
                                subject,
                                stored.withColumns(List.of(stored.columns().get(column)))));
            }
        }
        return Lists.map(terms, term -> telling.contains(term) ? withValue(term) : term);
    }

    private boolean dependsOnValue(RexNode term) {
        Comparison comparison = RexTrees.comparison(term);
        boolean isBound = comparison != null && comparison.holds(-1) != comparison.holds(1);
        int column =
                isBound || RexTrees.isCallOf(term, Rex.EQUALS_ANY)
                        ? RelProperties.restrictedColumn(term)
                        : -1;
        return column >= 0
                && !(isBound && Double.isNaN(stored.columns().get(column).low()))
                && (isIndexed(scan.columns.get(column).id())
                        || values.standsForLiteral(RexTrees.operand(term, 1)))
                && values.mayAskAbout(RexTrees.operand(term, 1));
    }

    private boolean isIndexed(int columnId) {
        return Lists.any(scan.table.btrees(), index -> index.leadingColumnIds().contains(columnId));
    }

    private RexNode withValue(RexNode term) {
        return RexTrees.withOperands(
                term, List.of(RexTrees.operand(term, 0), values.peekAt(RexTrees.operand(term, 1))));
    }
}

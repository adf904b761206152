package io.coppice.datanode.scan;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.exec.QueryContext;
import io.coppice.engine.expr.ScaledRange;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.prune.JsonContainment;
import io.coppice.engine.prune.ScanHints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A scan node with its parameters bound, and with the hints restated over its stored columns.
record ScanRequest(PlanNode.Scan node, Expr filter, ScanHints hints) {

    static ScanRequest of(PlanNode.Scan node, ScanHints overOutputs, QueryContext query) {
        Expr filter = query.bindings().bind(node.filter());
        if (overOutputs.isEmpty()) {
            return new ScanRequest(node, filter, overOutputs);
        }
        List<Expr> outputs =
                Lists.map(
                        node.outputs(),
                        column -> new Expr.Column(column, node.columns().get(column).type()));
        return new ScanRequest(node, filter, overOutputs.throughProjection(outputs));
    }

    ScanHints.@Nullable TopK topK() {
        return hints.topK();
    }

    StoredColumn column(int index) {
        return node.columns().get(index);
    }

    /// The filter's terms. Those about the range of one column become one, which is tested at once.
    List<Term> terms() {
        List<Term> terms = new ArrayList<>();
        Map<Integer, Integer> termOfColumn = new HashMap<>();
        for (Expr conjunct :
                filter.conjuncts().stream()
                        .flatMap(term -> JsonContainment.split(term).stream())
                        .toList()) {
            Term term = Term.of(conjunct);
            Integer earlier =
                    term.range() == null
                            ? null
                            : termOfColumn.putIfAbsent(term.column(), terms.size());
            if (earlier == null) {
                terms.add(term);
            } else {
                terms.set(earlier, terms.get(earlier).and(term));
            }
        }
        return terms;
    }

    /// A part of the filter.
    ///
    /// @param range the same condition, if it is a range of one column's exact numbers
    record Term(Expr condition, @Nullable ScaledRange range) {
        static Term of(Expr condition) {
            return condition instanceof Expr.Compare(var operator, var left, Expr.Constant right)
                            && ScanHints.columnOf(left) >= 0
                    ? new Term(condition, ScaledRange.of(operator, right.value()).orElse(null))
                    : new Term(condition, null);
        }

        int column() {
            return condition.columns().nextSetBit(0);
        }

        Term and(Term other) {
            return new Term(
                    new Expr.And(List.of(condition, other.condition)),
                    requireNonNull(range).intersect(requireNonNull(other.range)));
        }
    }
}

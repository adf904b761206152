package io.coppice.planner.bind;

import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/// Holds the rows that are written through a view to its WITH CHECK OPTION.
record CheckOptions(UpdatableView view) {
    /// The same rows, which have the table's columns as stored in these places, once they have passed.
    RelNode enforce(RelNode written, List<Integer> places) {
        List<UpdatableView.Layer> layers = view.checked();
        if (layers.isEmpty()) {
            return written;
        }
        List<RexNode> row = Lists.map(places, place -> Rels.column(written, place));
        List<RexNode> verdicts =
                Lists.map(layers, layer -> Rex.isTrue(over(row, layer.condition())));
        int width = Rels.width(written);
        List<PlanNode.Check.Rule> rules =
                Lists.generate(layers.size(), i -> rule(width + i, layers.get(i).view()));
        return Rels.trim(new CheckRel(Rels.extend(written, verdicts), rules, places), width);
    }

    /// An expression of a view, for a row that may lack the system columns.
    static RexNode over(List<RexNode> row, RexNode expression) {
        return RexTrees.rewrite(
                expression,
                part -> part instanceof RexInputRef column ? valueIn(row, column) : null);
    }

    private static RexNode valueIn(List<RexNode> row, RexInputRef column) {
        return column.getIndex() < row.size()
                ? row.get(column.getIndex())
                : Rex.raise(
                        SqlError.unsupported(
                                "reading a view's system column from a row that was just written"),
                        Rex.type(column));
    }

    private static PlanNode.Check.Rule rule(int verdict, View view) {
        SqlError violation =
                SqlError.of(
                        SqlState.WITH_CHECK_OPTION_VIOLATION,
                        "new row violates check option for view \"%s\"",
                        view.name());
        return new PlanNode.Check.Rule(new Expr.Column(verdict, SqlType.BOOL), violation.report());
    }
}

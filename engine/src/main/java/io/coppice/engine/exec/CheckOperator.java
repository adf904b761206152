package io.coppice.engine.exec;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.expr.Selector;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import io.coppice.engine.vector.Vector;
import java.util.List;
import java.util.stream.Collectors;

/// Enforces NOT NULL and CHECK rules, for one thread.
public final class CheckOperator implements BatchSink {
    private static final int MAX_SHOWN_CHARACTERS = 64;

    private final PlanNode.Check node;
    private final Bindings bindings;
    private final BatchSink sink;
    private final List<Selector> violations;
    private int[] rows = {};

    public CheckOperator(PlanNode.Check node, Bindings bindings, BatchSink sink) {
        this.node = node;
        this.bindings = bindings;
        this.sink = sink;
        violations = Lists.map(node.rules(), rule -> violationsOf(rule.condition(), bindings));
    }

    private static Selector violationsOf(Expr condition, Bindings bindings) {
        return condition instanceof Expr.Not(Expr.IsNull(Expr.Column column))
                ? (batch, out) -> nullRows(batch.column(column.index()), batch.size(), out)
                : Evaluators.selector(new Expr.Not(condition), bindings);
    }

    private static int nullRows(Vector column, int count, int[] out) {
        boolean[] nulls = column.nulls();
        int found = 0;
        for (int row = 0; nulls != null && row < count; row++) {
            if (nulls[row]) {
                out[found++] = row;
            }
        }
        return found;
    }

    @Override
    public boolean accept(Batch batch) {
        rows = Rows.room(rows, batch.size());
        int firstRow = batch.size();
        int brokenRule = -1;
        for (int rule = 0; rule < violations.size(); rule++) {
            if (violations.get(rule).select(batch, rows) > 0 && rows[0] < firstRow) {
                firstRow = rows[0];
                brokenRule = rule;
            }
        }
        if (brokenRule >= 0) {
            SqlError error = node.rules().get(brokenRule).violation().toError();
            throw node.shownColumns().isEmpty()
                    ? error
                    : error.detail("Failing row contains (%s).", describe(batch, firstRow));
        }
        return sink.accept(batch);
    }

    private String describe(Batch batch, int row) {
        return node.shownColumns().stream()
                .map(batch::column)
                .map(column -> shownValue(column, row))
                .collect(Collectors.joining(", "));
    }

    private String shownValue(Vector column, int row) {
        String text =
                column.isNull(row)
                        ? "null"
                        : column.type()
                                .toText(column.value(row), bindings.environment().textContext());
        return text.codePointCount(0, text.length()) <= MAX_SHOWN_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN_CHARACTERS)) + "...";
    }
}

package io.coppice.planner.definition;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.Field;
import io.coppice.sql.ast.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One column of a select list or of a row, and what was written for it: a star may stand for several.
record SelectOutput(Expression written, Field field) {
    static List<SelectOutput> of(Expression written, BindTrace trace) {
        return Lists.map(
                requireNonNull(trace.outputs.get(written)),
                field -> new SelectOutput(written, field));
    }

    /// The column of FROM that it merely names, if any.
    @Nullable Field column(BindTrace trace) {
        if (written instanceof Expression.Star) {
            return field;
        }
        return trace.wholeRows.containsKey(written) ? null : trace.columns.get(written);
    }
}

package io.coppice.datanode.access;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Expr;
import java.util.List;

/// A scan's filter with its parameters bound, and what it is evaluated with.
public record RowCondition(Expr filter, Environment environment) {
    public static final RowCondition ANY =
            new RowCondition(Expr.Constant.TRUE, Environment.DETACHED);

    /// Without the terms that might judge a row differently the next time.
    public RowCondition repeatablePart() {
        List<Expr> terms =
                filter.isDeep()
                        ? List.of()
                        : Lists.filter(filter.conjuncts(), term -> !Bindings.isVolatile(term));
        return terms.isEmpty() ? ANY : new RowCondition(Expr.allOf(terms), environment);
    }
}

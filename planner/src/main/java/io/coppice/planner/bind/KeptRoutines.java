package io.coppice.planner.bind;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CodeCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.access.RequiredPrivilege;

/// Tells whose bodies a table keeps. A statement must call those in the same form, or it would match no index.
final class KeptRoutines {
    private KeptRoutines() {}

    /// Whether the body that is being bound is for a table's definition, or is in an index that the statement could use.
    static boolean includeCallerOf(BindContext body) {
        return body.inlining == Inlining.IMMUTABLE || isIndexed(body.callers.getLast(), body);
    }

    /// Looks at the tables that have been named so far.
    static boolean isIndexed(long routine, BindContext binding) {
        for (RequiredPrivilege need : binding.needs().all()) {
            if (binding.context.catalog().find(need.object()).orElse(null) instanceof Table table
                    && Lists.any(table.indexes(), index -> holds(index, routine))) {
                return true;
            }
        }
        return binding.outer != null && isIndexed(routine, binding.outer);
    }

    private static boolean holds(Index index, long routine) {
        return Lists.any(index.keys(), key -> holds(key.expression(), routine))
                || (index.predicate() != null && holds(index.predicate(), routine));
    }

    private static boolean holds(StoredExpression expression, long routine) {
        return CodeCalls.reaches(
                expression.bound(),
                part -> part instanceof Expr.Code code && code.routine() == routine);
    }
}

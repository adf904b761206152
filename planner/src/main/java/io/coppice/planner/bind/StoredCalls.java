package io.coppice.planner.bind;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.RequiredPrivilege;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Has a statement take EXECUTE on the functions whose bodies the catalog keeps for it, as calls of them would.
record StoredCalls(BindContext binding) {
    /// What an expression evaluates.
    Expr evaluated(StoredExpression expression) {
        need(expression);
        return expression.bound();
    }

    /// @param changed the ids of the columns that are updated; null for new rows
    void needForIndexes(Table table, @Nullable Collection<Integer> changed) {
        for (Index index : table.indexes()) {
            List<StoredExpression> parts =
                    new ArrayList<>(Lists.map(index.keys(), Index.Key::expression));
            if (index.predicate() != null) {
                parts.add(index.predicate());
            }
            if (changed == null
                    || Lists.any(parts, part -> !Collections.disjoint(part.columnIds(), changed))) {
                parts.forEach(this::need);
            }
        }
    }

    /// For the constraints of the domains in a type.
    void needForDomains(SqlType type) {
        need(functions -> functions.ofDomains(type));
    }

    private void need(StoredExpression expression) {
        need(functions -> functions.of(expression));
    }

    private void need(Function<StoredFunctions, List<Long>> called) {
        if (binding.forUser && binding.firesTriggers) {
            for (long function : called.apply(new StoredFunctions(binding.context.catalog()))) {
                binding.needs()
                        .add(new RequiredPrivilege(function, Privilege.EXECUTE, null, true, null));
            }
        }
    }
}

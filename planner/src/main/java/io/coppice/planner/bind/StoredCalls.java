package io.coppice.planner.bind;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.access.RequiredPrivilege;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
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
        if (!(type instanceof DomainType)) {
            type.parts().forEach(this::needForDomains);
            return;
        }
        Domain domain = new DomainChecks(binding.context.catalog()).domain(type);
        for (Domain.Rule rule : domain.constraints()) {
            if (rule.condition() != null) {
                need(rule.condition());
            }
        }
        needForDomains(domain.parent());
    }

    private void need(StoredExpression expression) {
        if (binding.forUser
                && binding.firesTriggers
                && !expression.isText()
                && !expression.definition().references().isEmpty()) {
            for (long function : functionsOf(expression.definition())) {
                binding.needs()
                        .add(new RequiredPrivilege(function, Privilege.EXECUTE, null, true, null));
            }
        }
    }

    /// Its references include what the kept bodies call in turn, but do not tell which of those a SECURITY DEFINER function calls.
    private List<Long> functionsOf(Definition definition) {
        Catalog catalog = binding.context.catalog();
        List<Entry> used =
                definition.references().stream()
                        .flatMap(each -> catalog.find(each.entry()).stream())
                        .toList();
        List<Routine> all = Lists.only(used, Routine.class);
        if (!Lists.any(all, each -> each.traits().securityDefiner())) {
            return Lists.map(all, Routine::oid);
        }
        List<Long> direct = new ArrayList<>(definition.routinesNamed());
        Lists.only(used, Operator.class).forEach(operator -> direct.add(operator.routine()));
        Lists.only(used, Cast.class).forEach(cast -> direct.add(cast.routine()));
        return Lists.filter(Lists.map(all, Routine::oid), direct::contains);
    }
}

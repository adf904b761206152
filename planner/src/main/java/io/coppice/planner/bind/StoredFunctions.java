package io.coppice.planner.bind;

import io.coppice.catalog.model.Cast;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.DomainChecks;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Operator;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;

/// Finds the functions that evaluating a stored expression takes EXECUTE on.
public record StoredFunctions(Catalog catalog) {
    /// Those of the constraints of the domains in a type.
    public List<Long> ofDomains(SqlType type) {
        List<Long> found = new ArrayList<>();
        if (type instanceof DomainType) {
            Domain domain = new DomainChecks(catalog).domain(type);
            for (Domain.Rule rule : domain.constraints()) {
                if (rule.condition() != null) {
                    found.addAll(of(rule.condition()));
                }
            }
            found.addAll(ofDomains(domain.parent()));
        } else {
            type.parts().forEach(part -> found.addAll(ofDomains(part)));
        }
        return found;
    }

    List<Long> of(StoredExpression expression) {
        return expression.isText() ? List.of() : functionsOf(expression.definition());
    }

    /// Its references include what the kept bodies call in turn, but do not tell which of those a SECURITY DEFINER function calls.
    private List<Long> functionsOf(Definition definition) {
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

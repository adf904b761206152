package io.coppice.planner;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.bind.StatementDescription;
import java.util.ArrayList;
import java.util.List;

/// The constants in the expressions of indexes and partition keys. These are matched with literals, and never with
/// parameters, so a statement that has such a value may deserve another plan than the rest of its shape.
record IndexedConstants(List<Object> values) {
    /// Those of the tables that a statement uses, through views and functions too.
    static IndexedConstants of(StatementDescription statement, Catalog catalog) {
        List<Object> values = new ArrayList<>();
        for (RequiredPrivilege need : statement.needs()) {
            if (catalog.find(need.object()).orElse(null) instanceof Table table) {
                for (Table part : catalog.withPartitions(table)) {
                    matchedExpressions(part).forEach(expression -> collect(expression, values));
                }
            }
        }
        return new IndexedConstants(values);
    }

    private static List<Expr> matchedExpressions(Table table) {
        List<Expr> found = new ArrayList<>();
        if (table.partitioning() != null) {
            table.partitioning().keys(table).forEach(key -> found.add(key.bound()));
        }
        for (Index index : table.indexes()) {
            index.keys().forEach(key -> found.add(key.expression().bound()));
            if (index.predicate() != null) {
                found.addAll(index.predicate().bound().conjuncts());
            }
        }
        return found;
    }

    private static void collect(Expr expression, List<Object> values) {
        if (expression instanceof Expr.Constant(_, Object value) && value != null) {
            Lists.intern(values, value);
        }
        expression.children().forEach(part -> collect(part, values));
    }

    /// Says which parameters have which of these values. Empty if none has.
    String among(List<Expr.Constant> parameters) {
        StringBuilder found = new StringBuilder();
        for (int i = 0; i < parameters.size() && !values.isEmpty(); i++) {
            int place = values.indexOf(parameters.get(i).value());
            if (place >= 0) {
                found.append(' ').append(i).append('=').append(place);
            }
        }
        return found.toString();
    }
}

package io.coppice.planner;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.TimeField;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.bind.StatementDescription;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The constants in the expressions of indexes and partition keys. These are matched with literals, and never with
/// parameters, so a statement that has such a value may deserve another plan than the rest of its shape.
///
/// @param buckets whether some table has an aggregate projection, whose use depends on any unit or span of time
record IndexedConstants(List<Object> values, boolean buckets) {
    static final IndexedConstants NONE = new IndexedConstants(List.of(), false);

    /// Those of the tables that a statement uses, through views and functions too.
    static IndexedConstants of(StatementDescription statement, Catalog catalog) {
        List<Object> values = new ArrayList<>();
        boolean buckets = false;
        for (RequiredPrivilege need : statement.needs()) {
            if (catalog.find(need.object()).orElse(null) instanceof Table table) {
                buckets |=
                        need.privilege() == Privilege.SELECT
                                && Lists.any(table.indexes(), Index::isAggregateProjection);
                for (Table part : catalog.withPartitions(table)) {
                    matchedExpressions(part).forEach(expression -> collect(expression, values));
                }
            }
        }
        return new IndexedConstants(values, buckets);
    }

    private static List<Expr> matchedExpressions(Table table) {
        List<Expr> found = new ArrayList<>();
        if (table.partitioning() != null) {
            table.partitioning().keys(table).forEach(key -> found.add(key.bound()));
        }
        for (Index index : table.indexes()) {
            index.keys().forEach(key -> found.add(key.expression().bound()));
            index.partials()
                    .forEach(
                            partial ->
                                    partial.inputs().stream()
                                            .filter(input -> !input.equals(Expr.Constant.TRUE))
                                            .forEach(found::add));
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
        for (int i = 0; i < parameters.size() && (buckets || !values.isEmpty()); i++) {
            Object value = parameters.get(i).value();
            int place = values.indexOf(value);
            if (place >= 0) {
                found.append(' ').append(i).append('=').append(place);
            } else if (buckets && isSpanOfTime(value)) {
                found.append(' ').append(i).append('~').append(value);
            }
        }
        return found.toString();
    }

    private static boolean isSpanOfTime(@Nullable Object value) {
        return value instanceof Interval
                || (value instanceof Bytes text
                        && text.length() < 16
                        && TimeField.named(text.toString()).isPresent());
    }
}

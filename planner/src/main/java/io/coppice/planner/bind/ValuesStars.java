package io.coppice.planner.bind;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import java.util.List;

/// Writes out each `row.*` in the rows of VALUES.
record ValuesStars(BindContext binding, Scope scope) {
    Query.Values expand(Query.Values values) {
        boolean plain = !Lists.any(values.rows(), row -> Lists.any(row, ValuesStars::isStar));
        return plain ? values : new Query.Values(Lists.map(values.rows(), this::expand));
    }

    private List<Expression> expand(List<Expression> row) {
        return row.stream().flatMap(item -> columnsOf(item).stream()).toList();
    }

    private static boolean isStar(Expression item) {
        return item instanceof Expression.Star
                || (item instanceof Expression.FieldSelection all && all.field() == null);
    }

    private List<Expression> columnsOf(Expression item) {
        if (!isStar(item)) {
            return List.of(item);
        }
        if (binding.trace() != null) {
            throw SqlError.unsupported("row.* in the VALUES of a definition").at(item.position());
        }
        List<Field> fields =
                new ExpressionBinder(binding, scope, Clause.plain("VALUES"))
                        .outputs(List.of(new SelectItem(item, null)));
        return Lists.map(fields, field -> column(item, field.name()));
    }

    private static Expression column(Expression star, String name) {
        return star instanceof Expression.FieldSelection all
                ? new Expression.FieldSelection(all.operand(), name, star.position())
                : new Expression.ColumnRef(
                        Lists.append(((Expression.Star) star).qualifier(), name), star.position());
    }
}

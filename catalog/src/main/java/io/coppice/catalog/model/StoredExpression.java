package io.coppice.catalog.model;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import java.util.List;

/// An expression of a table's definition.
///
/// @param sql its text, which follows renamed columns
/// @param bound its meaning. An `Expr.Column`'s index here is the column's permanent id
@Stored(fields = "sql bound")
public record StoredExpression(String sql, Expr bound) {
    public List<Integer> columnIds() {
        return bound.columns().stream().boxed().toList();
    }

    /// The expression over rows that have the columns with these ids, in this order.
    public Expr over(List<Integer> columnIds) {
        return bound.mapColumns(
                column -> new Expr.Column(columnIds.indexOf(column.index()), column.type()));
    }
}

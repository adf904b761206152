package io.coppice.catalog.model;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stored.Stored;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/// An expression of a table's definition.
///
/// @param sql what format 1 had in place of `definition`. Only its migration reads it
/// @param bound what is evaluated. An `Expr.Column`'s index here is the column's permanent id
/// @param definition what is printed, and bound again when a column's type changes
@Stored(fields = "sql bound definition")
public record StoredExpression(@Nullable String sql, Expr bound, Definition definition) {
    public StoredExpression(Expr bound, Definition definition) {
        this(null, bound, definition);
    }

    public static StoredExpression of(Column column) {
        return new StoredExpression(
                new Expr.Column(column.id(), column.type()),
                Definition.of(Term.ColumnRef.own(column.id())));
    }

    /// Whether it is of format 1, and has no definition yet.
    public boolean isText() {
        return definition == null;
    }

    public List<Integer> columnIds() {
        return bound.columns().stream().boxed().toList();
    }

    /// The expression over rows that have the columns with these ids, in this order.
    public Expr over(List<Integer> columnIds) {
        return bound.mapColumns(
                column -> new Expr.Column(columnIds.indexOf(column.index()), column.type()));
    }

    /// The same, for a table whose columns have other ids.
    public StoredExpression renumbered(IntUnaryOperator newId) {
        return new StoredExpression(
                bound.mapColumns(
                        column -> new Expr.Column(newId.applyAsInt(column.index()), column.type())),
                definition.map(
                        term ->
                                term instanceof Term.ColumnRef column
                                        ? Term.ColumnRef.own(newId.applyAsInt(column.id()))
                                        : term));
    }
}

package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.EnumValue;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.function.BiFunction;

/// Brings the types in a definition, and their constants, up to date with a catalog.
///
/// @param newLabel gives what an enum's label is called now, by the enum's oid and the old label
public record Retyping(Catalog catalog, BiFunction<Integer, String, String> newLabel) {
    public Retyping(Catalog catalog) {
        this(catalog, (_, label) -> label);
    }

    public SqlType of(SqlType type) {
        if (type.parts().isEmpty()
                && type.enumType() != null
                && catalog.find(type.oid()).orElse(null) instanceof UserType current) {
            return SqlType.of(current.type());
        }
        return type.parts().isEmpty() ? type : type.mapParts(this::of);
    }

    public Table of(Table table) {
        return table.edited(
                draft -> {
                    draft.columns.replaceAll(this::of);
                    draft.changeRules(this::of, this::of);
                    if (draft.partitioning != null) {
                        draft.partitioning =
                                draft.partitioning.withPartitions(
                                        Lists.map(draft.partitioning.partitions(), this::of));
                    }
                });
    }

    public View of(View view) {
        Definition query = view.isText() ? view.query() : view.query().map(this::of);
        return new View(
                view.oid(),
                view.schema(),
                view.name(),
                Lists.map(view.columns(), this::of),
                view.sql(),
                view.searchPath(),
                view.uses(),
                query,
                view.rule());
    }

    private Column of(Column column) {
        return column.withType(
                        of(column.type()),
                        column.absent() == null ? null : constant(column.absent()))
                .withExpressions(this::of);
    }

    private StoredExpression of(StoredExpression stored) {
        return new StoredExpression(
                stored.sql(),
                of(stored.bound()),
                stored.isText() ? stored.definition() : stored.definition().map(this::of));
    }

    private Term of(Term term) {
        return switch (term) {
            case Term.Value(var value) -> new Term.Value(constant(value));
            case Term.TypeRef(var type) -> new Term.TypeRef(of(type));
            default -> term;
        };
    }

    private Expr of(Expr expression) {
        return switch (expression.mapChildren(this::of)) {
            case Expr.Constant value -> constant(value);
            case Expr.Column(int id, var type) -> new Expr.Column(id, of(type));
            case Expr.Call(var signature, var arguments, var type) ->
                    new Expr.Call(signature, arguments, of(type));
            case Expr.Relabel(var input, var type) -> new Expr.Relabel(input, of(type));
            case Expr.Case(var branches, var otherwise, var type) ->
                    new Expr.Case(branches, otherwise, of(type));
            case Expr.Coalesce(var items, var type) -> new Expr.Coalesce(items, of(type));
            case Expr other -> other;
        };
    }

    private Partitioning.Partition of(Partitioning.Partition partition) {
        Partitioning.Bound bound =
                switch (partition.bound()) {
                    case Partitioning.Bound.Range(var from, var to) ->
                            new Partitioning.Bound.Range(
                                    Lists.map(from, this::of), Lists.map(to, this::of));
                    case Partitioning.Bound.Values(var values) ->
                            new Partitioning.Bound.Values(Lists.map(values, this::constant));
                    case Partitioning.Bound.Default rest -> rest;
                };
        return new Partitioning.Partition(partition.table(), bound);
    }

    private Partitioning.Edge of(Partitioning.Edge edge) {
        return edge.value() == null ? edge : new Partitioning.Edge(0, constant(edge.value()));
    }

    private Expr.Constant constant(Expr.Constant constant) {
        SqlType type = of(constant.type());
        return type.equals(constant.type())
                ? constant
                : new Expr.Constant(
                        type, constant.value() == null ? null : value(type, constant.value()));
    }

    private Object value(SqlType type, Object value) {
        return value instanceof SqlArray array
                ? array.map(type.elementType(), element -> value(type.elementType(), element))
                : requireNonNull(type.enumType())
                        .valueOf(newLabel.apply(type.oid(), ((EnumValue) value).label()));
    }
}

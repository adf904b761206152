package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.CompositeType;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeVersions;
import java.util.ArrayList;
import java.util.List;

/// Brings the types in a definition, with their constants and their domains' constraints, up to date with a catalog.
public record Retyping(Catalog catalog) {
    private static final String ROW_FIELD = "row_field(record,int4)";
    private static final String ROW_CONSTRUCTOR = "named_row(_text,any...)";

    public SqlType of(SqlType type) {
        SqlType current =
                type.isUserDefined()
                                && catalog.find(type.entry()).orElse(null)
                                        instanceof NamedType entry
                        ? entry.sqlType()
                        : type;
        return current.parts().isEmpty() ? current : current.mapParts(this::of);
    }

    /// An entry that has no types stays as it is. A table becomes its next version.
    public Entry of(Entry entry) {
        return switch (entry) {
            case Table table -> of(table);
            case Routine routine -> routine.map(this::of, this::of);
            case View view ->
                    of(view).withTriggers(Lists.map(view.triggers(), each -> each.map(this::of)));
            case Domain domain -> of(domain);
            case CompositeRelation type -> type.withColumns(Lists.map(type.columns(), this::of));
            default -> entry;
        };
    }

    private Domain of(Domain domain) {
        StoredExpression value = domain.defaultValue() == null ? null : of(domain.defaultValue());
        return new Domain(
                domain.oid(),
                domain.schema(),
                domain.name(),
                domain.arrayOid(),
                of(domain.parent()),
                value,
                Lists.map(domain.constraints(), this::of));
    }

    private Domain.Rule of(Domain.Rule rule) {
        return rule.condition() == null
                ? rule
                : new Domain.Rule(rule.oid(), rule.name(), of(rule.condition()), rule.validated());
    }

    public Table of(Table table) {
        return table.edited(
                draft -> {
                    draft.columns.replaceAll(this::of);
                    draft.changeRules(this::of, this::of);
                    draft.triggers.replaceAll(trigger -> trigger.map(this::of));
                    draft.rowSecurity = draft.rowSecurity.map(this::of);
                    if (draft.materialization != null) {
                        draft.materialization =
                                draft.materialization.with(
                                        draft.materialization.query().map(this::of));
                    }
                    if (draft.partitioning != null) {
                        draft.partitioning = of(draft.partitioning);
                    }
                });
    }

    private Partitioning of(Partitioning partitioning) {
        return partitioning
                .withPartitions(Lists.map(partitioning.partitions(), this::of))
                .withExpressions(this::of);
    }

    public View of(View view) {
        Definition query = view.isText() ? view.query() : view.query().map(this::of);
        return view.with(Lists.map(view.columns(), this::of), query);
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

    Expr of(Expr expression) {
        return switch (expression.mapChildren(this::of)) {
            case Expr.Constant value -> constant(value);
            case Expr.Column(int id, var type) -> new Expr.Column(id, of(type));
            case Expr.Parameter(int slot, var type) -> new Expr.Parameter(slot, of(type));
            case Expr.Raise(var error, var type) -> new Expr.Raise(error, of(type));
            case Expr.Code code -> code.map(this::of);
            case Expr.Call call -> call((Expr.Call) expression, call.arguments());
            case Expr.Relabel(var input, var type) -> new Expr.Relabel(input, of(type));
            case Expr.Case(var branches, var otherwise, var type) ->
                    new Expr.Case(branches, otherwise, of(type));
            case Expr.Coalesce(var items, var type) -> new Expr.Coalesce(items, of(type));
            case Expr other -> other;
        };
    }

    /// Fields are read and given by their places, which move when an attribute is dropped.
    private Expr call(Expr.Call old, List<Expr> arguments) {
        SqlType type = of(old.type());
        if (DomainChecks.isCheck(old.signature())) {
            return new DomainChecks(catalog).call(arguments.getFirst(), type);
        }
        if (old.signature().equals(ROW_FIELD)
                && old.arguments().getFirst().type().base() instanceof CompositeType was
                && old.arguments().getLast() instanceof Expr.Constant(_, Long place)) {
            long now =
                    ((CompositeType) of(was))
                            .positionOf(was.attributes().get(place.intValue()).id());
            return now < 0
                    ? new Expr.Constant(type, null)
                    : new Expr.Call(
                            ROW_FIELD,
                            List.of(arguments.getFirst(), new Expr.Constant(SqlType.INT4, now)),
                            type);
        }
        if (old.signature().equals(ROW_CONSTRUCTOR) && old.type() instanceof CompositeType was) {
            return row(was, (CompositeType) type, arguments);
        }
        return new Expr.Call(old.signature(), arguments, type);
    }

    private static Expr row(CompositeType was, CompositeType type, List<Expr> given) {
        SqlArray names = SqlArray.of(SqlType.TEXT, Lists.map(type.names(), name -> Bytes.of(name)));
        List<Expr> arguments = new ArrayList<>();
        arguments.add(new Expr.Constant(SqlType.arrayOf(SqlType.TEXT), names));
        for (CompositeType.Attribute attribute : type.attributes()) {
            int place = was.positionOf(attribute.id());
            arguments.add(
                    place < 0 ? new Expr.Constant(attribute.type(), null) : given.get(place + 1));
        }
        return new Expr.Call(ROW_CONSTRUCTOR, arguments, type);
    }

    private Partitioning.Partition of(Partitioning.Partition partition) {
        Partitioning.Bound bound =
                switch (partition.bound()) {
                    case Partitioning.Bound.Range(var from, var to) ->
                            new Partitioning.Bound.Range(
                                    Lists.map(from, this::of), Lists.map(to, this::of));
                    case Partitioning.Bound.Values(var values) ->
                            new Partitioning.Bound.Values(Lists.map(values, this::constant));
                    case Partitioning.Bound.Hash _, Partitioning.Bound.Default _ ->
                            partition.bound();
                };
        return new Partitioning.Partition(partition.table(), bound, partition.detaching());
    }

    private Partitioning.Edge of(Partitioning.Edge edge) {
        return edge.value() == null ? edge : new Partitioning.Edge(0, constant(edge.value()));
    }

    private Expr.Constant constant(Expr.Constant constant) {
        SqlType type = of(constant.type());
        return new Expr.Constant(
                type, TypeVersions.convert(constant.type(), type, constant.value()));
    }
}

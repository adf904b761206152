package io.coppice.coordinator.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.algebra.Lists;
import io.coppice.coordinator.algebra.Rels;
import io.coppice.coordinator.algebra.SessionRel;
import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.ast.FromItem;
import io.coppice.coordinator.ast.Plannable;
import io.coppice.coordinator.ast.Query;
import io.coppice.coordinator.ast.SelectItem;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the statements that change rows. Each gives one row for each row affected.
record WriteBinder(Binding binding, Scope outside) {
    /// Binds all but the WITH clause.
    BoundQuery bind(Plannable statement) {
        QueryBinder queries = new QueryBinder(binding, outside);
        return switch (statement) {
            case Query query -> queries.withKnownTypes(queries.body(query));
            case Plannable.Insert insert -> insert(insert);
            case Plannable.Update update -> update(update);
            case Plannable.Delete delete -> delete(delete);
            case Plannable.Merge merge ->
                    new MergeBinder(this, target(merge.target())).merge(merge);
        };
    }

    private TargetTable target(FromItem.Table item) {
        Table table = binding.names().target(item.name());
        binding.noteRelation(table.oid());
        binding.noteTarget(table.oid());
        binding.noteWrite();
        return new TargetTable(binding, table);
    }

    static String nameOf(FromItem.Table item) {
        return item.alias() == null ? item.name().name() : item.alias().name();
    }

    private BoundQuery insert(Plannable.Insert insert) {
        TargetTable target = target(insert.target());
        RelNode rows = newRows(insert, target);
        RelNode stored =
                insert.onConflict() == null
                        ? target.insert(rows)
                        : new ConflictBinder(this, target, insert.target(), insert.onConflict())
                                .insert(rows);
        return returning(
                stored, outside.with(target.range(nameOf(insert.target()), 0)), insert.returning());
    }

    private RelNode newRows(Plannable.Insert insert, TargetTable target) {
        Query source = insert.source();
        if (source == null) {
            return Rels.project(Rels.unit(binding.cluster), target.complete(List.of(), List.of()));
        }
        if (source.body() instanceof Query.Values values && source.equals(Query.of(values))) {
            QueryBinder.checkRowLengths(values);
            List<Expression> first = values.rows().getFirst();
            List<Column> columns =
                    target.columnsFor(insert.columns(), first.size(), i -> first.get(i).position());
            ExpressionBinder expressions =
                    new ExpressionBinder(
                            binding,
                            outside,
                            values.rows().size() == 1
                                    ? Clause.of(
                                            "VALUES",
                                            Clause.Feature.SUBQUERIES,
                                            Clause.Feature.SETS)
                                    : Clause.plain("VALUES"));
            List<List<RexNode>> rows =
                    Lists.map(
                            values.rows(),
                            row ->
                                    Lists.generate(
                                            row.size(),
                                            i ->
                                                    target.inserted(
                                                            columns.get(i),
                                                            row.get(i),
                                                            expressions,
                                                            insert.overriding())));
            RelNode given =
                    rows.size() == 1
                            ? new Projection(Rels.unit(binding.cluster), rows.getFirst())
                                    .withSetsExpanded(binding)
                                    .toRel()
                            : Rels.values(binding.cluster, rows, Lists.map(columns, Column::type));
            return Rels.project(given, target.complete(columns, Rels.columns(given)));
        }
        BoundQuery query = new QueryBinder(binding, outside).bindLoosely(source);
        List<Column> columns =
                target.columnsFor(
                        insert.columns(),
                        query.fields().size(),
                        i -> binding.positionOf(query.definitions().get(i)));
        RelNode given =
                query.convert(
                                (i, value) ->
                                        target.inserted(columns.get(i), value, insert.overriding()))
                        .rel();
        return Rels.project(given, target.complete(columns, Rels.columns(given)));
    }

    private BoundQuery update(Plannable.Update update) {
        TargetTable target = target(update.target());
        FromBinder.Source source = source(target, update.target(), update.from());
        RelNode rows = new FromBinder(binding).where(source, update.where());
        Scope scope = source.scope();
        RangeVariable old = scope.ranges().getFirst();
        RelNode changed =
                target.update(
                        rows,
                        old,
                        target.assignments(
                                update.assignments(),
                                new ExpressionBinder(binding, scope, Clause.plain("UPDATE"))));

        RangeVariable current = target.range(old.name(), Rels.width(rows));
        List<RangeVariable> ranges =
                Lists.concat(List.of(current), scope.ranges().subList(1, scope.ranges().size()));
        ranges.addAll(
                List.of(
                        RangeVariable.of("old", old.columns()),
                        RangeVariable.of("new", current.columns())));
        return returning(
                changed,
                scope.with(
                        ranges,
                        Lists.concat(
                                current.columns(),
                                scope.columns()
                                        .subList(old.columns().size(), scope.columns().size()))),
                update.returning());
    }

    private BoundQuery delete(Plannable.Delete delete) {
        TargetTable target = target(delete.target());
        FromBinder.Source source = source(target, delete.target(), delete.using());
        return returning(
                target.delete(
                        new FromBinder(binding).where(source, delete.where()),
                        source.scope().ranges().getFirst()),
                source.scope(),
                delete.returning());
    }

    /// The target's rows, joined with those of the other items.
    FromBinder.Source source(TargetTable target, FromItem.Table item, List<FromItem> others) {
        FromBinder from = new FromBinder(binding);
        return from.extend(from.table(target.table(), item, outside), others);
    }

    BoundQuery returning(RelNode affected, Scope scope, List<SelectItem> items) {
        return BoundQuery.projecting(
                affected,
                Lists.map(
                        new ExpressionBinder(binding, scope, Clause.plain("RETURNING"))
                                .outputs(items),
                        field -> field.map(binding.coercions::known)));
    }

    /// Inserts rows that the session supplies.
    RelNode copy(String source, Table table, List<Column> columns, @Nullable Expression where) {
        binding.noteWrite();
        binding.noteLookup(binding.context.catalog().schemaOf(table));
        TargetTable target = new TargetTable(binding, table);
        RelNode given = new SessionRel(binding.cluster, source, Lists.map(columns, Column::type));
        RelNode rows = Rels.project(given, target.complete(columns, Rels.columns(given)));
        if (where != null) {
            rows =
                    Rels.filter(
                            rows,
                            new ExpressionBinder(
                                            binding,
                                            outside.with(target.range(table.name(), 0)),
                                            Clause.of("COPY FROM WHERE conditions"))
                                    .condition(where, "WHERE"));
        }
        return Rels.trim(target.insert(rows), 0);
    }
}

package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Query;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/// A view whose rows are changed in the one table that it reads.
///
/// @param views the one that was named, then those that it reads through
/// @param columns the first view's, as expressions over the table's
/// @param condition picks the rows that the view shows
record UpdatableView(List<View> views, Table table, List<Field> columns, RexNode condition) {
    static UpdatableView of(BindContext binding, View view) {
        return binding.inside(view, query -> bind(binding, view, query));
    }

    private static UpdatableView bind(BindContext binding, View view, Query query) {
        if (!(query.body() instanceof Query.Select select)
                || !query.with().items().isEmpty()
                || !query.limit().equals(Query.Limit.NONE)
                || select.distinct()
                || !select.groupBy().items().isEmpty()
                || select.having() != null
                || select.from().size() != 1
                || !(select.from().getFirst() instanceof FromItem.Table item)) {
            throw notUpdatable(view);
        }
        UpdatableView below =
                switch (binding.names().relation(item.name())) {
                    case NameResolver.Stored(View inner) -> of(binding, inner);
                    case NameResolver.Stored(Table table)
                            when !item.only() || table.partitioning() == null ->
                            whole(table);
                    default -> throw notUpdatable(view);
                };
        ExpressionBinder expressions =
                new ExpressionBinder(
                        binding,
                        Scope.EMPTY.with(
                                FromBinder.range(
                                        item.name().name(),
                                        item.alias(),
                                        below.columns,
                                        List.of(),
                                        RangeVariable.Derived.OTHER)),
                        Clause.output(select.windows()));
        List<RexNode> values = Field.values(expressions.outputs(select.items()));
        if (RexTrees.containsAny(
                values,
                part ->
                        GroupBinder.isAggregate(part)
                                || RexTrees.isWindowed(part)
                                || RexTrees.returnsSet(part))) {
            throw notUpdatable(view);
        }
        List<Field> declared = FromBinder.fieldsOf(view.oid(), view.columns());
        return new UpdatableView(
                Lists.concat(List.of(view), below.views),
                below.table,
                Lists.generate(
                        declared.size(),
                        i -> declared.get(i).withValue(binding.coercions.known(values.get(i)))),
                select.where() == null
                        ? below.condition
                        : Rex.and(below.condition, expressions.condition(select.where(), "WHERE")));
    }

    private static UpdatableView whole(Table table) {
        List<Field> columns =
                Lists.map(
                        FromBinder.fieldsOf(table.oid(), table.columns()),
                        field -> Field.computed(field.name(), field.value()));
        return new UpdatableView(List.of(), table, columns, Rex.TRUE);
    }

    private static SqlError notUpdatable(View view) {
        return SqlError.of(
                        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                        "cannot change the rows of view \"%s\"",
                        view.name())
                .detail(
                        "Only a view that selects from one table, without grouping, DISTINCT, LIMIT, windows or set-returning functions, is updatable.");
    }

    String name() {
        return views.getFirst().name();
    }

    /// The stored column behind one of the view's.
    Column stored(Field field) {
        if (!(field.value() instanceof RexInputRef column)) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot change column \"%s\" of view \"%s\"",
                            field.name(),
                            name())
                    .detail(
                            "View columns that are not columns of their base relation are not updatable.");
        }
        return table.columns().get(column.getIndex());
    }

    /// The statement's role needs a privilege on the first view, and each owner on what their view reads.
    List<RequiredPrivilege> needs(Privilege privilege) {
        return Lists.generate(
                views.size() + 1,
                i ->
                        new RequiredPrivilege(
                                i < views.size() ? views.get(i).oid() : table.oid(),
                                privilege,
                                i == 0 ? null : Long.valueOf(views.get(i - 1).oid())));
    }
}

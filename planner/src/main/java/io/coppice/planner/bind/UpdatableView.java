package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.access.RequiredPrivilege;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// A view whose rows are changed in the one table that it reads.
///
/// @param layers the view that was named, then those that it reads through
/// @param only whether the last of them leaves out the table's partitions
record UpdatableView(List<Layer> layers, Table table, boolean only) {
    /// One view, as expressions over a scan of the table.
    ///
    /// @param condition its own WHERE clause
    record Layer(View view, List<Field> columns, RexNode condition) {
        /// Its columns that are the table's at this place.
        List<Column> showing(int place) {
            return Lists.filter(
                    view.columns(),
                    column -> RexTrees.columnIndex(columns.get(column.id() - 1).value()) == place);
        }
    }

    static UpdatableView of(BindContext binding, View view) {
        return find(binding, view).orElseThrow(() -> notUpdatable(view));
    }

    static Optional<UpdatableView> find(BindContext binding, View view) {
        return binding.inside(view, query -> Optional.ofNullable(bind(binding, view, query)));
    }

    private static @Nullable UpdatableView bind(BindContext binding, View view, Query query) {
        if (!(query.body() instanceof Query.Select select)
                || !query.with().items().isEmpty()
                || !query.limit().equals(Query.Limit.NONE)
                || select.distinct()
                || !select.groupBy().items().isEmpty()
                || select.having() != null
                || select.from().size() != 1
                || !(select.from().getFirst() instanceof FromItem.Table item)) {
            return null;
        }
        UpdatableView below =
                switch (binding.names().relation(item.name())) {
                    case NameResolver.Stored(View inner) -> find(binding, inner).orElse(null);
                    case NameResolver.Stored(Table table) when !table.isMaterializedView() ->
                            new UpdatableView(List.of(), table, item.only());
                    default -> null;
                };
        if (below == null) {
            return null;
        }
        Scope scope = Scope.EMPTY.with(below.range(binding, item));
        ExpressionBinder expressions =
                new ExpressionBinder(binding, scope, Clause.output(select.windows()));
        List<RexNode> values = Field.values(expressions.outputs(select.items()));
        if (RexTrees.containsAny(values, UpdatableView::spansRows)) {
            return null;
        }
        List<Field> declared = FromBinder.fieldsOf(view.oid(), view.columns());
        List<Field> columns =
                Lists.generate(
                        declared.size(),
                        i -> declared.get(i).withValue(binding.coercions.known(values.get(i))));
        RexNode condition =
                select.where() == null ? Rex.TRUE : expressions.condition(select.where(), "WHERE");
        Layer own = new Layer(view, columns, condition);
        return new UpdatableView(Lists.concat(List.of(own), below.layers), below.table, below.only);
    }

    private static boolean spansRows(RexNode part) {
        return GroupBinder.isAggregate(part)
                || RexTrees.isWindowed(part)
                || RexTrees.returnsSet(part);
    }

    /// What the view above sees. Its fields name no relation, since [#needsToRead] says what reading them takes.
    private RangeVariable range(BindContext binding, FromItem.Table item) {
        RangeVariable range =
                layers.isEmpty()
                        ? new FromBinder(binding)
                                .table(table, item, Scope.EMPTY)
                                .scope()
                                .ranges()
                                .getFirst()
                        : FromBinder.range(
                                        item.name().name(),
                                        item.alias(),
                                        columns(),
                                        List.of(),
                                        RangeVariable.Derived.OTHER)
                                .ofRelation(view().oid());
        List<Field> unnamed =
                Lists.map(range.columns(), field -> Field.computed(field.name(), field.value()));
        return new RangeVariable(
                range.name(), unnamed, range.hidden(), range.origin(), range.relation());
    }

    private static SqlError notUpdatable(View view) {
        return SqlError.of(
                        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                        "cannot change the rows of view \"%s\"",
                        view.name())
                .detail(
                        "Only a view that selects from one table, without grouping, DISTINCT, LIMIT, windows or set-returning functions, is updatable.");
    }

    View view() {
        return layers.getFirst().view();
    }

    List<Field> columns() {
        return layers.getFirst().columns();
    }

    /// Of a scan of the table, the rows that the view shows.
    RelNode shown(RelNode scan) {
        RelNode rows = only && table.partitioning() != null ? Rels.emptyLike(scan) : scan;
        for (Layer layer : layers.reversed()) {
            rows = Rels.filter(rows, layer.condition());
            rows = layer.view().isBarrier() ? CheckRel.barrier(rows) : rows;
        }
        return rows;
    }

    /// The layers whose conditions a new row must meet, from the innermost.
    List<Layer> checked() {
        List<Layer> checked = new ArrayList<>();
        boolean cascades = false;
        for (Layer layer : layers) {
            View.CheckOption option = layer.view().checkOption();
            cascades |= option == View.CheckOption.CASCADED;
            if ((cascades || option == View.CheckOption.LOCAL)
                    && !layer.condition().equals(Rex.TRUE)) {
                checked.addFirst(layer);
            }
        }
        return checked;
    }

    /// The outermost default that one of the first `depth` views has for a column of the table.
    @Nullable StoredExpression defaultOf(Column stored, int depth) {
        return layers.stream()
                .limit(depth)
                .flatMap(layer -> layer.showing(table.positionOf(stored.id())).stream())
                .map(Column::defaultValue)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /// An insert gives each column that has a default its value.
    void requireDefaultsStored() {
        for (Column column : view().columns()) {
            if (column.defaultValue() != null) {
                stored(columns().get(column.id() - 1));
            }
        }
    }

    List<Integer> writableColumnIds() {
        return Lists.map(Lists.filter(columns(), this::isStored), Field::columnId);
    }

    private boolean isStored(Field field) {
        return field.value() instanceof RexInputRef column
                && column.getIndex() < table.columns().size();
    }

    /// The stored column behind one of the view's.
    Column stored(Field field) {
        if (!isStored(field)) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot change column \"%s\" of view \"%s\"",
                            field.name(),
                            view().name())
                    .detail(
                            "View columns that are not columns of their base relation are not updatable.");
        }
        return table.columns().get(RexTrees.columnIndex(field.value()));
    }

    /// The statement's role needs a privilege on the first view, and each owner on what their view reads.
    ///
    /// @param stored the table's columns that it is for, or null if it is for whole rows
    List<RequiredPrivilege> needs(Privilege privilege, @Nullable Collection<Column> stored) {
        return Lists.generate(
                layers.size() + 1,
                depth -> need(depth, privilege, stored == null ? null : idsAt(depth, stored)));
    }

    private Set<Integer> idsAt(int depth, Collection<Column> stored) {
        Stream<Column> columns = stored.stream();
        if (depth != layers.size()) {
            Layer layer = layers.get(depth);
            columns =
                    columns.flatMap(
                            column -> layer.showing(table.positionOf(column.id())).stream());
        }
        return columns.map(Column::id).collect(Collectors.toSet());
    }

    /// What the owners need once a statement reads a column of the view: all that their queries read.
    List<RequiredPrivilege> needsToRead() {
        return Lists.map(
                Lists.range(1, layers.size() + 1),
                depth -> need(depth, Privilege.SELECT, idsReadAt(depth)));
    }

    private Set<Integer> idsReadAt(int depth) {
        return layers.get(depth - 1).view().query().references().stream()
                .filter(
                        used ->
                                used.kind() == ObjectAddress.Kind.COLUMN
                                        && used.entry() == oidAt(depth))
                .map(ObjectAddress::columnId)
                .collect(Collectors.toSet());
    }

    private RequiredPrivilege need(
            int depth, Privilege privilege, @Nullable Set<Integer> columnIds) {
        View reader = depth == 0 ? null : layers.get(depth - 1).view();
        Long owned = reader == null || reader.readsAsInvoker() ? null : Long.valueOf(reader.oid());
        return new RequiredPrivilege(oidAt(depth), privilege, owned, columnIds);
    }

    private long oidAt(int depth) {
        return depth < layers.size() ? layers.get(depth).view().oid() : table.oid();
    }
}

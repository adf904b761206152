package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.CompositeRelation;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.plan.WindowCall;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import io.coppice.planner.algebra.RowsRel;
import io.coppice.planner.algebra.ScanRel;
import io.coppice.planner.algebra.SessionRel;
import io.coppice.planner.algebra.SharedRel;
import io.coppice.planner.algebra.SortRel;
import io.coppice.planner.algebra.UnionRel;
import io.coppice.planner.algebra.UnnestRel;
import io.coppice.planner.algebra.WindowRel;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.SelectItem;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds the statements that change rows. Each gives one row for each row affected.
record WriteBinder(BindContext binding, Scope outside) {
    /// There are no transaction ids, but clients ask whether this one is zero to tell an insert from an update.
    private static final String XMAX = "xmax";

    /// Binds all but the WITH clause.
    BoundQuery bind(Plannable statement) {
        return new RowByRowWrite(binding).bind(feed -> bind(statement, feed));
    }

    private BoundQuery bind(Plannable statement, RowByRowWrite.Feed feed) {
        int known = binding.readTargets.size();
        BoundQuery bound = bindOnce(statement, feed);
        // Which policies apply depends on whether the target is read, which only binding shows.
        return binding.readTargets.size() == known || statement instanceof Query
                ? bound
                : bindOnce(statement, feed);
    }

    private BoundQuery bindOnce(Plannable statement, RowByRowWrite.Feed feed) {
        BoundQuery ofView = InsteadOfBinder.bind(this, statement);
        if (ofView != null) {
            return ofView;
        }
        QueryBinder queries = new QueryBinder(binding, outside);
        return switch (statement) {
            case Query query -> queries.withKnownTypes(queries.body(query));
            case Plannable.Insert insert -> insert(insert, feed);
            case Plannable.Update update -> update(update, feed);
            case Plannable.Delete delete -> delete(delete, feed);
            case Plannable.Merge merge -> {
                TargetTable target = target(merge.target());
                yield new MergeBinder(
                                this,
                                merge.returning().isEmpty() ? target.withoutReturning() : target)
                        .merge(merge, feed);
            }
        };
    }

    private TargetTable target(FromItem.Table item) {
        QualifiedName name = item.name();
        if (!(binding.relation(name) instanceof NameResolver.Stored(var relation))) {
            throw SqlError.of(
                    SqlState.INSUFFICIENT_PRIVILEGE, "permission denied for table %s", name.name());
        }
        binding.noteRelation(relation.oid());
        binding.noteWrite();
        return switch (relation) {
            case Table table when !table.isMaterializedView() || !binding.forUser -> {
                binding.needs().watch(table.oid(), List.of());
                yield TargetTable.of(binding, item, table, null);
            }
            case View named -> {
                UpdatableView view = UpdatableView.of(binding, named);
                binding.needs().watch(named.oid(), view.needsToRead());
                yield TargetTable.of(binding, item, view.table(), view);
            }
            case CompositeRelation _ ->
                    throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE, "cannot open relation \"%s\"", name);
            default ->
                    throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot change %s \"%s\"",
                            relation.noun(),
                            name);
        };
    }

    /// The columns of a statement's target, known as such if a definition is being bound.
    RangeVariable traced(FromItem.Table item, RangeVariable range) {
        BindTrace trace = binding.trace();
        return trace == null ? range : trace.range(item, range);
    }

    static String nameOf(FromItem.Table item) {
        return item.alias() == null ? item.name().name() : item.alias().name();
    }

    private BoundQuery insert(Plannable.Insert insert, RowByRowWrite.Feed feed) {
        TargetTable target = target(insert.target());
        RelNode all = new InsertedRows(target, insert, outside).bind();
        RelNode given = feed.of(target.table(), all);
        boolean rowByRow = !given.equals(all);
        boolean ordered = returnsInOrder(insert, target, given);
        RelNode rows =
                ordered
                        ? WindowRel.numbering(
                                given, WindowCall.Kind.ROW_NUMBER, List.of(), List.of())
                        : given;
        RelNode stored =
                insert.onConflict() == null
                        ? target.insert(rows)
                        : new ConflictBinder(this, target, insert.target(), insert.onConflict())
                                .insert(target.proposed(rows), rowByRow);
        int added = Rels.width(rows);
        RexNode updated = insert.onConflict() == null ? Rex.FALSE : Rels.column(stored, added + 1);
        RangeVariable written =
                target.range(nameOf(insert.target()), 0)
                        .withHidden(ScanRel.TABLE_OID.name(), Rels.column(stored, added))
                        .withHidden(XMAX, Rex.ifElse(updated, oid(1), oid(0)));
        RangeVariable row = traced(insert.target(), target.visible(written));
        RangeVariable old =
                insert.onConflict() == null
                        ? absent(row)
                        : previous(insert.target(), target, added, updated);
        return returning(
                ordered
                        ? SortRel.sorted(
                                stored, List.of(new SortKey(Rels.width(given), false, false)))
                        : stored,
                withVersions(outside.with(row), old, row),
                insert.returning());
    }

    private static RexNode oid(long value) {
        return Rex.constant(SqlType.OID, value);
    }

    /// The row that ON CONFLICT has updated, where the columns that the insert adds start at `added`.
    private RangeVariable previous(
            FromItem.Table item, TargetTable target, int added, RexNode updated) {
        RangeVariable row =
                target.range(nameOf(item), added + 2)
                        .withHidden(ScanRel.TABLE_OID.name(), Rex.column(added, SqlType.OID));
        return traced(item, target.visible(row))
                .withPresence(Rex.TRUE)
                .map(value -> Rex.nullUnless(updated, value));
    }

    /// Clients match the keys that come back with the rows that they sent by position, so rows that
    /// have an order are numbered before they part for their shards.
    private static boolean returnsInOrder(
            Plannable.Insert insert, TargetTable target, RelNode rows) {
        Query source = insert.source();
        return source != null
                && !insert.returning().isEmpty()
                && (RowOrigin.keyPosition(target.table()) >= 0 || insert.onConflict() != null)
                && (!source.orderBy().isEmpty()
                        || (!Rels.contains(rows, node -> node instanceof ScanRel)
                                && Rels.contains(rows, WriteBinder::makesRows)));
    }

    private static boolean makesRows(RelNode node) {
        return node instanceof RowsRel values
                ? values.rows.size() > 1
                : node instanceof UnionRel
                        || node instanceof UnnestRel
                        || node instanceof SharedRel;
    }

    private BoundQuery update(Plannable.Update update, RowByRowWrite.Feed feed) {
        TargetTable target = target(update.target());
        TargetRows own = rowsOf(target, update.target(), List.of(Policy.Command.UPDATE));
        FromBinder.Source source =
                new FromBinder(binding).besideTarget(own.source(), update.from());
        RelNode rows = new FromBinder(binding).where(source, update.where());
        Scope scope = source.scope();
        ExpressionBinder expressions = new ExpressionBinder(binding, scope, Clause.plain("UPDATE"));
        Map<Integer, RexNode> assignments =
                new AssignmentBinder(target, own.stored(), expressions).bind(update.assignments());
        RelNode chosen =
                new CursorRows(binding)
                        .current(
                                rows,
                                update.currentOf(),
                                target,
                                own.stored(),
                                assignments.keySet());
        RelNode changed =
                target.update(
                        feed.of(target.table(), matches(chosen, update.from(), target, own)),
                        own.stored(),
                        assignments);
        RangeVariable old = scope.ranges().getFirst();
        RangeVariable written =
                target.range(old.name(), Rels.width(rows))
                        .withHidden(ScanRel.TABLE_OID.name(), Rels.lastColumn(changed));
        RangeVariable current = traced(update.target(), target.visible(written));
        return returning(changed, afterUpdate(scope, current), update.returning());
    }

    /// The scope of RETURNING, where the target is the first range.
    static Scope afterUpdate(Scope scope, RangeVariable current) {
        RangeVariable old = scope.ranges().getFirst();
        Scope after =
                scope.with(
                        Lists.concat(
                                List.of(current), scope.ranges().subList(1, scope.ranges().size())),
                        Lists.concat(
                                current.columns(),
                                scope.columns()
                                        .subList(old.columns().size(), scope.columns().size())));
        return withVersions(after, old, current);
    }

    private BoundQuery delete(Plannable.Delete delete, RowByRowWrite.Feed feed) {
        TargetTable target = target(delete.target());
        TargetRows own = rowsOf(target, delete.target(), List.of(Policy.Command.DELETE));
        FromBinder.Source source =
                new FromBinder(binding).besideTarget(own.source(), delete.using());
        RangeVariable old = source.scope().ranges().getFirst();
        RelNode rows = new FromBinder(binding).where(source, delete.where());
        RelNode chosen =
                new CursorRows(binding)
                        .current(rows, delete.currentOf(), target, own.stored(), List.of());
        return returning(
                target.delete(
                        feed.of(target.table(), matches(chosen, delete.using(), target, own)),
                        own.stored()),
                withVersions(source.scope(), old, absent(old)),
                delete.returning());
    }

    /// A datanode passes over a row's second match, but that would be after its triggers.
    private static RelNode matches(
            RelNode rows, List<FromItem> joined, TargetTable target, TargetRows own) {
        return !joined.isEmpty() && target.hasTriggers()
                ? RowOrigin.firstOfEach(rows, own.stored())
                : rows;
    }

    /// The rows that a statement may change, and the table's own columns among them.
    record TargetRows(FromBinder.Source source, RangeVariable stored) {}

    /// @param commands those whose policies choose the rows
    TargetRows rowsOf(TargetTable target, FromItem.Table item, List<Policy.Command> commands) {
        UpdatableView view = target.view();
        FromItem.Table read =
                view == null ? item : new FromItem.Table(item.name(), false, item.alias());
        FromBinder.Source table = new FromBinder(binding).table(target.table(), read, outside);
        RangeVariable stored = table.scope().ranges().getFirst();
        RangeVariable visible =
                view == null
                        ? target.visible(stored)
                        : target.visible(
                                new RangeVariable(
                                        nameOf(item),
                                        stored.columns(),
                                        List.of(),
                                        stored.origin()));
        RelNode permitted = target.policies().changeable(table.rel(), stored, commands);
        RelNode rows = view == null ? permitted : view.shown(permitted);
        return new TargetRows(
                new FromBinder.Source(rows, outside.with(traced(item, visible))), stored);
    }

    static RangeVariable absent(RangeVariable row) {
        return new RangeVariable(
                        row.name(),
                        row.columns(),
                        row.hidden(),
                        RangeVariable.Derived.OTHER,
                        row.relation())
                .withPresence(Rex.TRUE)
                .map(value -> Rex.nullOf(Rex.type(value)));
    }

    /// Adds `old` and `new`, for RETURNING. A table of such a name hides them.
    static Scope withVersions(Scope scope, RangeVariable before, RangeVariable after) {
        List<RangeVariable> ranges =
                Lists.append(scope.ranges(), after.named("new", RangeVariable.Derived.VERSION));
        return scope.with(
                Lists.append(ranges, before.named("old", RangeVariable.Derived.VERSION)),
                scope.columns());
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
    RelNode copy(
            String source,
            Table table,
            List<Column> columns,
            @Nullable Expression where,
            RowByRowWrite.Feed feed) {
        binding.noteWrite();
        binding.noteLookup(binding.context.catalog().schemaOf(table));
        PolicyBinder policies = PolicyBinder.of(binding, table, null);
        if (policies != null) {
            policies.rights()
                    .requireOn(
                            table.oid(),
                            Privilege.INSERT,
                            Set.copyOf(Lists.map(columns, Column::id)));
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "COPY FROM not supported with row-level security")
                    .hint("Use INSERT statements instead.");
        }
        TargetTable target = new TargetTable(binding, table, null, TargetPolicies.NONE, null);
        target.need(Privilege.INSERT, columns);
        RelNode given = new SessionRel(binding.cluster, source, Lists.map(columns, Column::type));
        List<RexNode> values =
                Lists.map(
                        Rels.columns(given),
                        value -> binding.domains.checked(value, Rex.type(value)));
        RelNode rows = Rels.project(given, target.complete(columns, values));
        if (where != null) {
            Scope scope = outside.with(target.range(table.name(), 0));
            ExpressionBinder conditions =
                    new ExpressionBinder(binding, scope, Clause.of("COPY FROM WHERE conditions"));
            rows = Rels.filter(rows, conditions.condition(where, "WHERE"));
        }
        boolean ofView = binding.context.catalog().find(table.oid()).orElse(null) instanceof View;
        if (ofView) {
            return Rels.trim(InsteadOfBinder.copy(binding, table, rows), 0);
        }
        return Rels.trim(target.insert(isBuffered(rows, target) ? rows : feed.of(table, rows)), 0);
    }

    /// Whether PostgreSQL's COPY would hold the rows back too, so that its checks do not see the earlier ones.
    private static boolean isBuffered(RelNode rows, TargetTable target) {
        Predicate<RexNode> isVolatile =
                value ->
                        RexTrees.calls(
                                value,
                                function ->
                                        function.volatility() == Volatility.VOLATILE
                                                && !function.name().equals("nextval"));
        return !target.triggers(Trigger.Event.INSERT, List.of()).hasBefore()
                && !Rels.contains(rows, node -> Lists.any(Rels.expressions(node), isVolatile));
    }
}

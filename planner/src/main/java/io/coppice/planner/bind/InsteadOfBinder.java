package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Privilege;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger.Event;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.planner.algebra.CheckRel;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.SharedQuery;
import io.coppice.sql.ast.FromItem;
import io.coppice.sql.ast.Name;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Query;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// Binds a write to a view that has INSTEAD OF triggers for it: the query of the rows, and a call of each trigger.
///
/// @param table as [View#asTable] has it
record InsteadOfBinder(WriteBinder writes, View view, Table table, FromItem.Table item) {
    /// Null if the statement is left to the tables.
    static @Nullable BoundQuery bind(WriteBinder writes, Plannable statement) {
        return switch (statement) {
            case Query _ -> null;
            case Plannable.Insert insert ->
                    bind(
                            writes,
                            insert.target(),
                            List.of(Event.INSERT),
                            each -> each.insert(insert));
            case Plannable.Update update ->
                    bind(
                            writes,
                            update.target(),
                            List.of(Event.UPDATE),
                            each -> each.update(update));
            case Plannable.Delete delete ->
                    bind(
                            writes,
                            delete.target(),
                            List.of(Event.DELETE),
                            each -> each.delete(delete));
            case Plannable.Merge merge ->
                    bind(
                            writes,
                            merge.target(),
                            List.of(Event.values()),
                            _ -> {
                                throw refused("MERGE");
                            });
        };
    }

    private static @Nullable BoundQuery bind(
            WriteBinder writes,
            FromItem.Table item,
            List<Event> events,
            Function<InsteadOfBinder, BoundQuery> bind) {
        BindContext binding = writes.binding();
        if (!(binding.relation(item.name()) instanceof NameResolver.Stored(View view))) {
            return null;
        }
        if (!Lists.any(events, view::hasInsteadOf)) {
            if (readsTriggeredView(view, events, binding.context.catalog())) {
                throw SqlError.unsupported(
                        "writing through a view that reads one with INSTEAD OF triggers");
            }
            return null;
        }
        binding.noteRelation(view.oid());
        binding.noteWrite();
        binding.needs().watch(view.oid(), List.of());
        return bind.apply(new InsteadOfBinder(writes, view, view.asTable(), item));
    }

    /// Gives all the rows, since COPY also counts those that a trigger skips.
    ///
    /// @param view as [View#asTable] has it
    static RelNode copy(BindContext binding, Table view, RelNode rows) {
        SharedQuery given = new SharedQuery(view.name(), rows, true);
        TriggerBinder triggers = new TriggerBinder(binding, view, Event.INSERT, List.of());
        RelNode fired = fire(triggers, given.read(), List.of(), Rels.columns(rows)).rows();
        binding.effects.add(new SharedQuery(view.name(), Rels.trim(fired, 0), true));
        return given.read();
    }

    private static boolean readsTriggeredView(View view, List<Event> events, Catalog catalog) {
        Set<Long> seen = new HashSet<>();
        Deque<View> readers = new ArrayDeque<>(List.of(view));
        while (!readers.isEmpty()) {
            for (ObjectAddress used : readers.remove().query().references()) {
                if (seen.add(used.entry())
                        && catalog.find(used.entry()).orElse(null) instanceof View inner) {
                    if (Lists.any(events, inner::hasInsteadOf)) {
                        return true;
                    }
                    readers.add(inner);
                }
            }
        }
        return false;
    }

    private static SqlError refused(String what) {
        return SqlError.unsupported("%s on a view with INSTEAD OF triggers", what);
    }

    private BindContext binding() {
        return writes.binding();
    }

    private TargetTable target() {
        return new TargetTable(binding(), table, null, TargetPolicies.NONE, null);
    }

    private BoundQuery insert(Plannable.Insert insert) {
        if (insert.onConflict() != null) {
            throw refused("ON CONFLICT");
        }
        TargetTable target = target();
        target.need(Privilege.INSERT, List.of());
        RelNode given = new InsertedRows(target, insert, writes.outside()).bind();
        TriggerBinder.Changed done =
                fire(Event.INSERT, List.of(), given, List.of(), Rels.columns(given));
        RangeVariable row = rangeOf(done.values());
        return writes.returning(
                done.rows(),
                WriteBinder.withVersions(writes.outside().with(row), WriteBinder.absent(row), row),
                insert.returning());
    }

    private BoundQuery update(Plannable.Update update) {
        FromBinder.Source source = sourceOf(update.from(), update.currentOf());
        Scope scope = source.scope();
        RangeVariable old = scope.ranges().getFirst();
        RelNode rows = new FromBinder(binding()).where(source, update.where());
        TargetTable target = target();
        Map<Integer, RexNode> assignments =
                new AssignmentBinder(
                                target,
                                old,
                                new ExpressionBinder(binding(), scope, Clause.plain("UPDATE")))
                        .bind(update.assignments());
        List<RexNode> before = Field.values(old.columns());
        List<RexNode> asked =
                Lists.generate(
                        before.size(),
                        i -> assignments.getOrDefault(view.columns().get(i).id(), before.get(i)));
        TriggerBinder.Changed done = fire(Event.UPDATE, assignments.keySet(), rows, before, asked);
        return writes.returning(
                done.rows(),
                WriteBinder.afterUpdate(scope, rangeOf(done.values())),
                update.returning());
    }

    private BoundQuery delete(Plannable.Delete delete) {
        target().need(Privilege.DELETE, null);
        FromBinder.Source source = sourceOf(delete.using(), delete.currentOf());
        RangeVariable old = source.scope().ranges().getFirst();
        RelNode rows = new FromBinder(binding()).where(source, delete.where());
        TriggerBinder.Changed done =
                fire(Event.DELETE, List.of(), rows, Field.values(old.columns()), List.of());
        return writes.returning(
                done.rows(),
                WriteBinder.withVersions(source.scope(), old, WriteBinder.absent(old)),
                delete.returning());
    }

    /// The view's rows, which take SELECT only for the columns that are read, with the other items.
    private FromBinder.Source sourceOf(List<FromItem> others, @Nullable Name cursor) {
        if (cursor != null) {
            throw refused("WHERE CURRENT OF");
        }
        RelNode query = binding().inside(view, new QueryBinder(binding(), Scope.EMPTY)::bind).rel();
        RelNode rows = view.isBarrier() ? CheckRel.barrier(query) : query;
        return new FromBinder(binding())
                .besideTarget(
                        new FromBinder.Source(
                                rows, writes.outside().with(rangeOf(Rels.columns(rows)))),
                        others);
    }

    private RangeVariable rangeOf(List<RexNode> values) {
        List<Field> declared = FromBinder.fieldsOf(view.oid(), view.columns());
        List<Field> fields =
                Lists.generate(declared.size(), i -> declared.get(i).map(_ -> values.get(i)));
        return writes.traced(
                item, RangeVariable.of(WriteBinder.nameOf(item), fields).ofRelation(view.oid()));
    }

    private TriggerBinder.Changed fire(
            Event event,
            Collection<Integer> assigned,
            RelNode rows,
            List<RexNode> old,
            List<RexNode> values) {
        return fire(new TriggerBinder(binding(), table, event, assigned), rows, old, values);
    }

    private static TriggerBinder.Changed fire(
            TriggerBinder triggers, RelNode rows, List<RexNode> old, List<RexNode> values) {
        TriggerBinder.Changed done = triggers.before(rows, old, values);
        return new TriggerBinder.Changed(
                triggers.after(done.rows(), old, done.values()), done.values());
    }
}

package io.coppice.coordinator.session;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.PartitionFinder;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.Trigger.Event;
import io.coppice.coordinator.procedural.TriggerEvent;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// Finds the row triggers of the partition in which a row lies, for a statement that names a partitioned table.
/// Rows come and go with that table's type.
final class PartitionTriggers {
    private final Catalog catalog;
    private final Table named;
    private final TriggerExecutor executor;
    private final Map<Long, PartitionFinder> finders = new HashMap<>();

    PartitionTriggers(Catalog catalog, Table named, TriggerExecutor executor) {
        this.catalog = catalog;
        this.named = named;
        this.executor = executor;
    }

    /// Gives the row to go on with, or null to leave it out.
    @Nullable Object before(
            Event event,
            @Nullable Object old,
            @Nullable Object next,
            List<Integer> assigned,
            boolean mayMissRows) {
        if (old == null) {
            return beforeInsert(requireNonNull(next), mayMissRows);
        }
        Table source = requireNonNull(leafOf(old));
        Object row = chain(source, event, old, next, assigned, mayMissRows);
        if (event == Event.DELETE || row == null || !leaves(source, row)) {
            return row;
        }
        if (chain(source, Event.DELETE, old, null, List.of(), mayMissRows) == null) {
            return null;
        }
        Object moved = beforeInsert(row, mayMissRows);
        if (moved == null) {
            throw SqlError.unsupported(
                    "skipping the insertion of a row that moves to another partition");
        }
        return moved;
    }

    private @Nullable Object beforeInsert(Object given, boolean mayMissRows) {
        Table leaf = leafOf(given);
        if (leaf == null) {
            return given;
        } // The write will fail.
        Object row = chain(leaf, Event.INSERT, null, given, List.of(), mayMissRows);
        if (row != null && leaves(leaf, row)) {
            throw leaf.blame(
                    SqlError.of(
                            SqlState.CHECK_VIOLATION,
                            "new row for relation \"%s\" violates partition constraint",
                            leaf.name()));
        }
        return row;
    }

    private @Nullable Object chain(
            Table leaf,
            Event event,
            @Nullable Object old,
            @Nullable Object next,
            List<Integer> assigned,
            boolean mayMissRows) {
        Object row = next;
        for (Trigger trigger : triggersOf(leaf, event, assigned, false)) {
            TriggerEvent firing = eventOf(leaf, trigger, event, old, row);
            if (executor.isDue(firing)) {
                Object returned = executor.fireBefore(firing, mayMissRows ? named : null);
                if (returned == null) {
                    return null;
                }
                row = event == Event.DELETE ? null : convert(returned, named);
                if (event == Event.INSERT
                        && trigger.parent() != null
                        && leaves(leaf, requireNonNull(row))) {
                    throw SqlError.unsupported(
                            "moving row to another partition during a BEFORE FOR EACH ROW trigger");
                }
            }
        }
        return event == Event.DELETE ? old : row;
    }

    /// The firings that a written row sets off.
    List<AfterQueue.RowFiring> after(
            Event event, @Nullable Object old, @Nullable Object next, List<Integer> assigned) {
        Table leaf = requireNonNull(leafOf(requireNonNull(old != null ? old : next)));
        if (old != null && next != null && leaves(leaf, next)) {
            return Lists.concat(
                    after(Event.DELETE, old, null, List.of()),
                    leafOf(next) == null ? List.of() : after(Event.INSERT, null, next, List.of()));
        }
        List<Trigger> due =
                Lists.filter(
                        triggersOf(leaf, event, assigned, true),
                        each -> executor.isDue(eventOf(leaf, each, event, old, next)));
        return Lists.map(
                due,
                each ->
                        new AfterQueue.RowFiring(
                                named.oid(), leaf.oid(), each.oid(), event, old, next));
    }

    private List<Trigger> triggersOf(
            Table leaf, Event event, List<Integer> assigned, boolean after) {
        List<Integer> own = leaf.namesakesOf(named, assigned);
        return Lists.filter(
                leaf.triggers(),
                each ->
                        each.forEachRow()
                                && each.isAfter() == after
                                && each.firesOn(event, own)
                                && !BuiltInTrigger.ignores(leaf, each, event, own));
    }

    private TriggerEvent eventOf(
            Table leaf, Trigger trigger, Event event, @Nullable Object old, @Nullable Object next) {
        return executor.eventOf(leaf, trigger, event, convert(old, leaf), convert(next, leaf));
    }

    private boolean leaves(Table leaf, Object row) {
        Table home = leafOf(row);
        return home == null || home.oid() != leaf.oid();
    }

    /// Null if no partition takes the row.
    private @Nullable Table leafOf(Object row) {
        List<@Nullable Object> values = ((SqlRow) row).values();
        Table table = named;
        while (table.partitioning() != null) {
            Table parent = table;
            List<Integer> ids = named.namesakesOf(parent, table.partitioning().inputIds());
            @Nullable Object[] inputs = new Object[ids.size()];
            for (int i = 0; i < inputs.length; i++) {
                inputs[i] = values.get(named.positionOf(ids.get(i)));
            }
            PartitionFinder finder =
                    finders.computeIfAbsent(parent.oid(), _ -> new PartitionFinder(parent));
            OptionalLong found = finder.find(finder.keyOf(inputs));
            if (found.isEmpty()) {
                return null;
            }
            table = catalog.table(found.getAsLong());
        }
        return table;
    }

    /// The same row with the type of a partition or a parent, whose columns may be in another order.
    static @Nullable Object convert(@Nullable Object value, Table table) {
        if (!(value instanceof SqlRow row)) {
            return null;
        }
        List<@Nullable Object> values = new ArrayList<>();
        table.columns()
                .forEach(
                        column -> values.add(row.values().get(row.names().indexOf(column.name()))));
        return table.sqlType().row(values);
    }
}

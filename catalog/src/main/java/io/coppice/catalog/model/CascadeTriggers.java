package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/// Tells which actions of foreign keys may set off a trigger.
public record CascadeTriggers(Catalog catalog) {
    /// Whether a key's own action may, when parents are deleted or their keys are assigned.
    public boolean areSetOffBy(Catalog.Reference reference, boolean deletes, boolean assigns) {
        Catalog.Reference declared = catalog.declared(reference);
        Constraint.ForeignKey key = declared.key();
        boolean removes = deletes && key.onDelete() == Constraint.Action.CASCADE;
        boolean updates =
                (deletes && !removes && key.onDelete().changesRows())
                        || (assigns && key.onUpdate().changesRows());
        boolean mayMove = updates && declared.child().partitioning() != null;
        Predicate<Trigger> fires =
                trigger ->
                        trigger.firesIn(false)
                                && (mayMove
                                        || (removes
                                                && trigger.events().contains(Trigger.Event.DELETE))
                                        || (updates
                                                && trigger.events()
                                                        .contains(Trigger.Event.UPDATE)));
        return Lists.any(
                catalog.withPartitions(declared.child()),
                each -> Lists.any(each.triggers(), fires));
    }

    /// Whether a write may, through any number of actions.
    ///
    /// @param assigned the ids of the columns that it updates
    public boolean areReachedFrom(Table table, boolean deletes, Collection<Integer> assigned) {
        Set<String> names = Set.copyOf(Lists.map(assigned, id -> table.column(id).name()));
        Set<Long> seen = new HashSet<>();
        Deque<Table> changed = new ArrayDeque<>();
        for (Table parent = table; parent != null; parent = changed.poll()) {
            boolean first = seen.isEmpty();
            for (Catalog.Reference reference : referencesTo(parent)) {
                Constraint.ForeignKey key = reference.key();
                Table referenced = catalog.table(key.parent());
                boolean deleted = deletes || !first;
                boolean rekeyed =
                        !first
                                || Lists.any(
                                        key.parentColumns(),
                                        id -> names.contains(referenced.column(id).name()));
                if (!(deleted && key.onDelete().changesRows())
                        && !(rekeyed && key.onUpdate().changesRows())) {
                    continue;
                }
                if (areSetOffBy(reference, deleted, rekeyed)) {
                    return true;
                }
                if (seen.add(reference.child().oid())) {
                    changed.add(reference.child());
                }
            }
        }
        return false;
    }

    private List<Catalog.Reference> referencesTo(Table table) {
        Map<Long, Catalog.Reference> byKey = new LinkedHashMap<>();
        for (Table each : catalog.withPartitions(table)) {
            for (Catalog.Reference reference : catalog.referencesToRowsOf(each)) {
                Catalog.Reference declared = catalog.declared(reference);
                byKey.putIfAbsent(declared.key().oid(), declared);
            }
        }
        return List.copyOf(byKey.values());
    }
}

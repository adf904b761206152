package io.coppice.planner.bind;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// The row triggers that a write to a table may set off, there or in its partitions.
///
/// @param assigned for an UPDATE, the ids of the columns that it names
record RowTriggers(
        Catalog catalog, Table table, Trigger.Event event, Collection<Integer> assigned) {
    /// A row that moves to another partition is deleted from one and inserted into the other.
    List<Trigger> find(boolean after) {
        List<Trigger> found = on(event, after);
        if (event == Trigger.Event.UPDATE && table.partitioning() != null && mayMove()) {
            found.addAll(on(Trigger.Event.DELETE, after));
            found.addAll(on(Trigger.Event.INSERT, after));
        }
        return found;
    }

    private List<Trigger> on(Trigger.Event which, boolean after) {
        List<Trigger> found = new ArrayList<>();
        for (Table leaf : catalog.withPartitions(table)) {
            if (leaf.partitioning() == null && !leaf.triggers().isEmpty()) {
                List<Integer> own = leaf.namesakesOf(table, List.copyOf(assigned));
                found.addAll(
                        Lists.filter(
                                leaf.triggers(),
                                each ->
                                        each.forEachRow()
                                                && each.isAfter() == after
                                                && each.firesOn(which, own)
                                                && !BuiltInTrigger.ignores(
                                                        leaf, each, which, own)));
            }
        }
        return found;
    }

    private boolean mayMove() {
        Set<Integer> changed = assignedBy(on(Trigger.Event.UPDATE, false));
        changed.addAll(assigned);
        return Lists.any(
                catalog.withPartitions(table),
                each ->
                        each.partitioning() != null
                                && !Collections.disjoint(
                                        table.namesakesOf(each, each.partitioning().inputIds()),
                                        changed));
    }

    /// The columns to which these BEFORE triggers may give other values, as far as their bodies tell.
    Set<Integer> assignedBy(List<Trigger> triggers) {
        Set<Integer> ids = new LinkedHashSet<>();
        Set<Long> seen = new HashSet<>();
        for (Trigger trigger : triggers) {
            Set<String> fields = Set.of();
            if (BuiltInTrigger.find(trigger.function()).isPresent()) {
                fields =
                        trigger.arguments().isEmpty()
                                ? fields
                                : Set.of(trigger.arguments().getFirst());
            } else if (seen.add(trigger.function())) {
                fields =
                        RoutineInstance.of((Routine) catalog.find(trigger.function()).orElseThrow())
                                .program()
                                .assignedFields();
            }
            for (Column column : table.columns()) {
                if (fields == null || fields.contains(column.name())) {
                    ids.add(column.id());
                }
            }
        }
        return ids;
    }
}

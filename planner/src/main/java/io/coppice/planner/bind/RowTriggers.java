package io.coppice.planner.bind;

import io.coppice.catalog.model.BuiltInTrigger;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.algebra.ScanRel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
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
                found.addAll(ownOf(leaf, which, after));
            }
        }
        return found;
    }

    private List<Trigger> ownOf(Table owner, Trigger.Event which, boolean after) {
        List<Integer> named = owner.namesakesOf(table, List.copyOf(assigned));
        return Lists.filter(
                owner.triggers(),
                each ->
                        each.forEachRow()
                                && each.isAfter() == after
                                && each.firesOn(which, named)
                                && !BuiltInTrigger.ignores(owner, each, which, named));
    }

    /// The BEFORE triggers of a partitioned table itself, if each partition has just their copies and the same order of columns, and
    /// no row can leave its partition. Then it does not matter in which one a row lies.
    Optional<List<Trigger>> sameInAllPartitions() {
        List<Trigger> own = ownOf(table, event, false);
        List<String> columns = Lists.map(table.columns(), Column::name);
        boolean differs =
                Lists.any(
                        catalog.withPartitions(table),
                        each ->
                                !columns.equals(Lists.map(each.columns(), Column::name))
                                        || !outline(own)
                                                .equals(outline(ownOf(each, event, false))));
        return differs
                        || Lists.any(own, this::mayAskForTable)
                        || (event != Trigger.Event.DELETE && mayMove())
                ? Optional.empty()
                : Optional.of(own);
    }

    /// A definition keeps a system column as its name. A false match only costs the slower way.
    private boolean mayAskForTable(Trigger trigger) {
        return trigger.condition() != null
                && DefinitionPrinter.exact(catalog)
                        .print(trigger.condition(), List.of())
                        .contains(ScanRel.TABLE_OID.name());
    }

    private static List<List<Object>> outline(List<Trigger> triggers) {
        return Lists.map(triggers, each -> List.of(each.name(), each.function(), each.firing()));
    }

    private boolean mayMove() {
        Set<Integer> changed = assignedBy(on(event, false));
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

package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ConstraintTrigger;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/// Drives the phases that follow a statement's writes, leaving out those that cannot have work.
///
/// Referential actions are writes themselves, so rounds follow until one changes nothing. Most
/// statements need no phase, and so no message.
final class Settler {

    private final StatementAttempt attempt;
    private final ClientTransaction transaction;
    private final Catalog catalog;

    Settler(StatementAttempt attempt, ClientTransaction transaction) {
        this.attempt = attempt;
        this.transaction = transaction;
        catalog = attempt.catalog();
    }

    void settle(List<PendingWrite> writes) {
        writes.forEach(this::requireKnownConflicts);
        List<WrittenTable> written = writtenBy(writes);
        while (!written.isEmpty()) {
            written = round(written);
            attempt.nextStep(); // The round may have written under this number.
        }
    }

    /// A global key leads ON CONFLICT to the row in the way, in whichever partition that lies by now.
    private void requireKnownConflicts(PendingWrite write) {
        if (write.action() instanceof WriteAction.Insert insert
                && insert.onConflict() != null
                && insert.onConflict().update() != null) {
            Table table = catalog.table(write.table());
            if (table.partitioning() != null && !table.globalKeys().isEmpty()) {
                attempt.requireAllPartitionsOf(List.of(table.oid()));
            }
        }
    }

    /// Only the phases that put rows in their places. Returns the tables that rows have moved to.
    Set<Long> relocate(List<PendingWrite> writes) {
        List<WrittenTable> written = writtenBy(writes);
        Set<Long> arrivals = relocateIn(written);
        copy(written);
        return arrivals;
    }

    private Set<Long> relocateIn(List<WrittenTable> written) {
        for (WrittenTable one : written) {
            if (one.routing()) {
                transaction.noteRerouted(one.table().oid());
            }
        }
        return run(
                ShardMessages.Phase.RELOCATE, written, one -> one.routing() && reach(one.table()));
    }

    private List<WrittenTable> writtenBy(List<PendingWrite> writes) {
        List<WrittenTable> written = new ArrayList<>();
        for (PendingWrite write : writes) {
            Table table = catalog.table(write.table());
            List<Table> reached =
                    write.partitions() == null
                            ? withPartitions(table)
                            : Lists.map(write.partitions(), catalog::table);
            switch (write.action()) {
                case WriteAction.Insert(_, var clause, _) ->
                        add(
                                written,
                                table,
                                reached,
                                true,
                                false,
                                clause == null || clause.update() == null
                                        ? List.of()
                                        : clause.update().assigned());
                case WriteAction.Update update ->
                        add(written, table, reached, false, false, update.assigned());
                case WriteAction.Delete _ -> add(written, table, reached, false, true, List.of());
                case WriteAction.LockRows _ -> {}
            }
        }
        return written;
    }

    private List<Table> withPartitions(Table table) {
        return table.partitioning() == null ? List.of(table) : catalog.withPartitions(table);
    }

    private void add(
            List<WrittenTable> written,
            Table named,
            List<Table> reached,
            boolean inserted,
            boolean deleted,
            List<Integer> assigned) {
        for (Table leaf : reached) {
            if (leaf.partitioning() == null) {
                List<String> names = Lists.map(assigned, id -> named.column(id).name());
                written.add(
                        new WrittenTable(
                                leaf,
                                inserted,
                                deleted,
                                leaf.namesakesOf(named, assigned),
                                routes(leaf, names)));
            }
        }
    }

    private boolean routes(Table table, List<String> columns) {
        Predicate<Integer> isAssigned = id -> columns.contains(table.column(id).name());
        return (table.distribution() instanceof Distribution.Hashed hashed
                        && isAssigned.test(hashed.columnId()))
                || (table.partitioning() != null
                        && Lists.any(table.partitioning().inputIds(), isAssigned))
                || (table.parent() != null && routes(catalog.table(table.parent()), columns));
    }

    /// Returns what the round's referential actions wrote.
    private List<WrittenTable> round(List<WrittenTable> written) {
        for (long oid : relocateIn(written)) {
            Table table = catalog.table(oid);
            add(written, table, withPartitions(table), true, false, List.of());
        }
        new KeyWrites(attempt).follow(written);
        copy(written);
        run(
                ShardMessages.Phase.CHECK_RULES,
                written,
                one -> (one.inserted() || !one.assigned().isEmpty()) && hasOwnRules(one.table()));
        ConstraintTriggers triggers = new ConstraintTriggers(attempt, transaction);
        triggers.fire(ConstraintTrigger.Kind.UNIQUE, written);
        return attempt.firesTriggers() ? followForeignKeys(triggers, written) : List.of();
    }

    private void copy(List<WrittenTable> written) {
        run(
                ShardMessages.Phase.COPY,
                written,
                one ->
                        one.table().distribution() instanceof Distribution.Reference
                                && reach(one.table()));
    }

    private List<WrittenTable> followForeignKeys(
            ConstraintTriggers triggers, List<WrittenTable> written) {
        List<WrittenTable> next = new ArrayList<>();
        Set<Long> changed = Set.of();
        attempt.requireAllPartitionsOf(triggers.partitionedChildrenOf(written));
        boolean asStatements = triggers.needStatements(written);
        if (asStatements) {
            triggers.fireAsStatements(written, attempt.actionRunner());
        } else {
            changed = triggers.fire(ConstraintTrigger.Kind.PARENT, written);
        }
        for (long oid : changed) {
            Table child = catalog.table(oid);

            transaction.noteWritten(oid);
            add(next, child, withPartitions(child), true, true, assignedByActions(child));
        }
        triggers.fire(ConstraintTrigger.Kind.CHILD, written);
        if (asStatements && !attempt.postponesKeyChecks()) {
            triggers.fireDue();
        }
        return next;
    }

    private static List<Integer> assignedByActions(Table child) {
        return child.constraints(Constraint.ForeignKey.class).stream()
                .filter(Constraint.ForeignKey::assigns)
                .flatMap(key -> key.columns().stream())
                .toList();
    }

    /// A partition has every rule of its parent, so more rules are other rules.
    private boolean hasOwnRules(Table table) {
        return table.parent() != null
                && (ruleCount(table) > ruleCount(catalog.table(table.parent()))
                        || hasOwnRules(catalog.table(table.parent())));
    }

    private static long ruleCount(Table table) {
        return table.constraints(Constraint.Check.class).size()
                + table.columns().stream().filter(Column::notNull).count();
    }

    /// Joins every group of a table. Always true, so that it can end a condition.
    private boolean reach(Table table) {
        attempt.reach(table);
        return true;
    }

    /// Runs a phase for the tables that need it, and returns those in which it changed rows.
    private Set<Long> run(
            ShardMessages.Phase phase, List<WrittenTable> written, Predicate<WrittenTable> needed) {
        List<WrittenTable> chosen = Lists.filter(written, needed);
        if (chosen.isEmpty()) {
            return Set.of();
        }
        List<Long> tables = chosen.stream().map(one -> one.table().oid()).distinct().toList();
        Set<Long> changed = new LinkedHashSet<>();
        attempt.callInTurn(
                        (group, handle) -> new ShardMessages.Settle(group, handle, phase, tables))
                .forEach(answer -> changed.addAll(answer.tables()));
        return changed;
    }
}

package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionHandle;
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
    /// What may have happened to a table that has no partitions.
    ///
    /// @param assigned the ids of the columns that were updated
    /// @param routing whether one of them decides a row's shard or partition
    private record Written(
            Table table,
            boolean inserted,
            boolean deleted,
            List<Integer> assigned,
            boolean routing) {
        boolean touches(List<Integer> columnIds) {
            return Lists.any(columnIds, assigned::contains);
        }
    }

    private final StatementAttempt attempt;
    private final ClientTransaction transaction;
    private final Catalog catalog;

    Settler(StatementAttempt attempt, ClientTransaction transaction) {
        this.attempt = attempt;
        this.transaction = transaction;
        catalog = attempt.catalog();
    }

    void settle(List<WriteAction> actions) {
        List<Written> written = new ArrayList<>();
        for (WriteAction action : actions) {
            Table table = catalog.table(action.table().id());
            switch (action) {
                case WriteAction.Insert(_, var clause, _) ->
                        add(
                                written,
                                table,
                                true,
                                false,
                                clause == null || clause.update() == null
                                        ? List.of()
                                        : clause.update().assigned());
                case WriteAction.Update update ->
                        add(written, table, false, false, update.assigned());
                case WriteAction.Delete _ -> add(written, table, false, true, List.of());
                case WriteAction.LockRows _ -> {}
            }
        }
        while (!written.isEmpty()) {
            written = round(written);
            attempt.nextStep(); // The round may have written under this number.
        }
    }

    private void add(
            List<Written> written,
            Table named,
            boolean inserted,
            boolean deleted,
            List<Integer> assigned) {
        for (Table leaf :
                named.partitioning() == null ? List.of(named) : catalog.withPartitions(named)) {
            if (leaf.partitioning() == null) {
                List<String> names = Lists.map(assigned, id -> named.column(id).name());
                written.add(
                        new Written(
                                leaf,
                                inserted,
                                deleted,
                                leaf.oid() == named.oid() ? assigned : columnIdsOf(leaf, names),
                                routes(leaf, names)));
            }
        }
    }

    private static List<Integer> columnIdsOf(Table leaf, List<String> names) {
        return Lists.map(names, name -> leaf.findColumn(name).orElseThrow().id());
    }

    private boolean routes(Table table, List<String> columns) {
        Predicate<Integer> isAssigned = id -> columns.contains(table.column(id).name());
        return (table.distribution() instanceof Distribution.Hashed hashed
                        && isAssigned.test(hashed.columnId()))
                || (table.partitioning() != null
                        && Lists.any(table.partitioning().columnIds(), isAssigned))
                || (table.parent() != null && routes(catalog.table(table.parent()), columns));
    }

    /// Returns what the round's referential actions wrote.
    private List<Written> round(List<Written> written) {
        for (long table :
                run(
                        ShardMessages.Phase.RELOCATE,
                        written,
                        one -> one.routing() && reach(one.table()))) {
            add(written, catalog.table(table), true, false, List.of());
        }
        run(
                ShardMessages.Phase.COPY,
                written,
                one ->
                        one.table().distribution() instanceof Distribution.Reference
                                && reach(one.table()));
        List<Written> next = new ArrayList<>();
        for (long oid : run(ShardMessages.Phase.ACT_ON_CHILDREN, written, this::prepareChildren)) {
            Table child = catalog.table(oid);
            transaction.noteWritten(oid);
            add(
                    next,
                    child,
                    true,
                    true,
                    child.constraints(Constraint.ForeignKey.class).stream()
                            .filter(Constraint.ForeignKey::assigns)
                            .flatMap(key -> key.columns().stream())
                            .toList());
        }
        run(ShardMessages.Phase.CHECK_PARENTS, written, this::prepareParents);
        run(
                ShardMessages.Phase.CHECK_RULES,
                written,
                one -> (one.inserted() || !one.assigned().isEmpty()) && hasOwnRules(one.table()));
        return next;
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

    /// Locks and joins what the actions on a table's children need, and tells whether there are any.
    private boolean prepareChildren(Written parent) {
        List<Catalog.Reference> references = catalog.referencesTo(parent.table().oid());
        if (!Lists.any(
                references,
                reference -> parent.deleted() || parent.touches(reference.key().parentColumns()))) {
            return false;
        }
        for (Catalog.Reference reference : references) {
            attempt.lock(reference.child().oid(), TableLock.ROW_EXCLUSIVE, false);
            if (!reference.key().staysInShard(reference.child(), parent.table())) {
                reach(reference.child());
            }
        }
        return true;
    }

    private boolean prepareParents(Written child) {
        List<Constraint.ForeignKey> keys = child.table().constraints(Constraint.ForeignKey.class);
        if (!Lists.any(keys, key -> child.inserted() || child.touches(key.columns()))) {
            return false;
        }
        for (Constraint.ForeignKey key : keys) {
            Table parent = catalog.table(key.parent());
            attempt.lock(parent.oid(), TableLock.ROW_SHARE, false);
            if (!(parent.distribution() instanceof Distribution.Reference)
                    && !key.staysInShard(child.table(), parent)) {
                reach(parent);
            }
        }
        return true;
    }

    /// Joins every group of a table. Always true, so that it can end a condition.
    private boolean reach(Table table) {
        table.distribution().groups().forEach(group -> attempt.leaderOf(group, true));
        return true;
    }

    /// Runs a phase for the tables that need it, and returns those in which it changed rows.
    private Set<Long> run(
            ShardMessages.Phase phase, List<Written> written, Predicate<Written> needed) {
        List<Written> chosen = Lists.filter(written, needed);
        if (chosen.isEmpty()) {
            return Set.of();
        }
        List<Long> tables = chosen.stream().map(one -> one.table().oid()).distinct().toList();
        Set<Long> changed = new LinkedHashSet<>();
        TransactionHandle handle = attempt.handle();
        attempt.interruptibly(() -> settleEverywhere(phase, tables, changed, handle));
        return changed;
    }

    private void settleEverywhere(
            ShardMessages.Phase phase,
            List<Long> tables,
            Set<Long> changed,
            TransactionHandle handle) {
        handle.joined()
                .keySet()
                .forEach(group -> changed.addAll(settleIn(phase, tables, handle, group)));
    }

    private List<Long> settleIn(
            ShardMessages.Phase phase, List<Long> tables, TransactionHandle handle, int group) {
        return transaction
                .participants()
                .call(
                        group,
                        new ShardMessages.Settle(
                                group, handle,
                                phase, tables))
                .tables();
    }
}

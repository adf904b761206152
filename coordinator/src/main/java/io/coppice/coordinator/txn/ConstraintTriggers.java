package io.coppice.coordinator.txn;

import io.coppice.catalog.model.CascadeTriggers;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.shard.ConstraintTrigger;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.cluster.shard.ShardMessages.Firing;
import io.coppice.cluster.shard.ShardMessages.Handling;
import io.coppice.cluster.shard.ShardMessages.Timing;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/// Has foreign keys, deferrable keys and exclusion constraints act on what was written, at once or when they are due.
final class ConstraintTriggers {
    private final StatementAttempt attempt;
    private final ClientTransaction transaction;
    private final Catalog catalog;

    /// The one whose writes are being settled.
    private final List<Integer> statement;

    ConstraintTriggers(StatementAttempt attempt, ClientTransaction transaction) {
        this.attempt = attempt;
        this.transaction = transaction;
        catalog = attempt.catalog();
        statement = List.of(attempt.statement());
    }

    /// Returns the tables in which referential actions changed rows.
    Set<Long> fire(ConstraintTrigger.Kind kind, List<WrittenTable> written) {
        List<ConstraintTrigger> triggers = new ArrayList<>(0);
        for (WrittenTable each : written) {
            triggers.addAll(
                    switch (kind) {
                        case UNIQUE -> ofKeys(each);
                        case PARENT -> ofParent(each);
                        case CHILD -> ofChild(each);
                    });
        }
        if (triggers.isEmpty()) {
            return Set.of();
        }
        return changedBy(
                send(
                        Lists.map(
                                new LinkedHashSet<>(triggers),
                                trigger -> firingOf(trigger, Handling.ACT))));
    }

    private Firing firingOf(ConstraintTrigger trigger, Handling handling) {
        boolean later =
                defers(trigger)
                        || (attempt.postponesKeyChecks()
                                && trigger.kind() != ConstraintTrigger.Kind.UNIQUE);
        return new Firing(trigger, later ? Timing.DEFER : Timing.IMMEDIATE, handling, statement);
    }

    private static Set<Long> changedBy(List<ShardMessages.Fired> answers) {
        Set<Long> changed = new LinkedHashSet<>();
        answers.forEach(fired -> changed.addAll(fired.changed()));
        return changed;
    }

    /// The partitioned tables whose rows may have lost what they refer to.
    List<Long> partitionedChildrenOf(List<WrittenTable> written) {
        List<Long> children = new ArrayList<>(0);
        for (WrittenTable each : written) {
            if (each.deleted() || !each.assigned().isEmpty()) {
                for (Catalog.Reference reference : catalog.referencesToRowsOf(each.table())) {
                    if (reference.child().partitioning() != null && losesKeys(each, reference)) {
                        children.add(reference.child().oid());
                    }
                }
            }
        }
        return children;
    }

    /// Whether an action may set off a trigger, so that [#fireAsStatements] must take the place of the datanodes.
    boolean needStatements(List<WrittenTable> written) {
        CascadeTriggers cascades = new CascadeTriggers(catalog);
        for (WrittenTable each : written) {
            for (ConstraintTrigger trigger : ofParent(each)) {
                Catalog.Reference reference = referenceOf(trigger);
                if (cascades.areSetOffBy(
                        reference, each.deleted(), assignsKey(each, reference.key()))) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Follows each foreign key in turn. No datanode may act meanwhile, since it would write under the number of
    /// one of these statements.
    void fireAsStatements(List<WrittenTable> written, ActionRunner runner) {
        attempt.nextStep();
        Map<Long, Set<ConstraintTrigger>> byKey = new TreeMap<>();
        for (WrittenTable each : written) {
            for (ConstraintTrigger trigger : ofParent(each)) {
                byKey.computeIfAbsent(
                                catalog.declared(referenceOf(trigger)).key().oid(),
                                _ -> new LinkedHashSet<>())
                        .add(trigger);
            }
        }
        byKey.values().forEach(triggers -> follow(List.copyOf(triggers), runner));
    }

    /// @param triggers those of one key, for each pair of partitions
    private void follow(List<ConstraintTrigger> triggers, ActionRunner runner) {
        Catalog.Reference declared = catalog.declared(referenceOf(triggers.getFirst()));
        Constraint.ForeignKey key = declared.key();
        if (key.onDelete().changesRows() || key.onUpdate().changesRows()) {
            long collector = triggers.getFirst().owner();
            List<ShardMessages.LostKeys> lost = new ArrayList<>();
            send(Lists.map(
                            triggers,
                            each ->
                                    firingOf(
                                            each,
                                            each.owner() == collector
                                                    ? Handling.COLLECT
                                                    : Handling.LOCK)))
                    .forEach(fired -> lost.addAll(fired.lostKeys()));
            for (boolean deleted : List.of(true, false)) {
                List<Batch> keys =
                        Lists.map(
                                Lists.filter(lost, some -> some.deleted() == deleted),
                                ShardMessages.LostKeys::keys);
                if (!keys.isEmpty()) {
                    runner.run(declared, deleted, keys);
                }
            }
        }
        send(Lists.map(triggers, each -> firingOf(each, Handling.VERIFY)));
    }

    private Catalog.Reference referenceOf(ConstraintTrigger trigger) {
        Table child = catalog.table(trigger.owner());
        return new Catalog.Reference(
                child, (Constraint.ForeignKey) child.constraint(trigger.constraint()));
    }

    /// Makes the checks that are no longer deferred.
    void fireDue() {
        Map<ConstraintTrigger, List<Integer>> due = transaction.deferred().statements();
        due.keySet().removeIf(trigger -> exists(trigger) && defers(trigger));
        List<Firing> firings =
                due.entrySet().stream()
                        .filter(entry -> exists(entry.getKey()))
                        .map(
                                entry ->
                                        new Firing(
                                                entry.getKey(),
                                                Timing.RESUME,
                                                Handling.ACT,
                                                entry.getValue()))
                        .toList();
        if (!firings.isEmpty()) {
            send(firings);
            attempt.nextStep();
        }
        transaction.setDeferred(transaction.deferred().without(due.keySet()));
    }

    private List<ConstraintTrigger> ofKeys(WrittenTable written) {
        Table table = written.table();
        List<ConstraintTrigger> triggers = new ArrayList<>(0);
        for (Constraint.Key key : table.constraints(Constraint.Key.class)) {
            Index index = table.index(key.index());
            boolean checked =
                    index.deferral().isDeferrable()
                            ? attempt.firesTriggers() && isEnabled(table, key)
                            : index.isExclusion();
            if (checked && (written.inserted() || written.touches(index.columnsRead()))) {
                triggers.add(
                        new ConstraintTrigger(
                                ConstraintTrigger.Kind.UNIQUE,
                                table.oid(),
                                table.oid(),
                                key.oid()));
            }
        }
        return triggers;
    }

    private List<ConstraintTrigger> ofChild(WrittenTable written) {
        Table table = written.table();
        List<ConstraintTrigger> triggers = new ArrayList<>(0);
        for (Constraint.ForeignKey key : table.constraints(Constraint.ForeignKey.class)) {
            if ((written.inserted() || written.touches(key.columns())) && isEnabled(table, key)) {
                triggers.add(
                        new ConstraintTrigger(
                                ConstraintTrigger.Kind.CHILD, table.oid(), table.oid(), key.oid()));
            }
        }
        return triggers;
    }

    /// In the order in which the keys were made, which decides which of them refuses a change.
    private List<ConstraintTrigger> ofParent(WrittenTable written) {
        Table table = written.table();
        List<Catalog.Reference> references =
                written.deleted() || !written.assigned().isEmpty()
                        ? catalog.referencesToRowsOf(table)
                        : List.of();
        if (references.isEmpty()) {
            return List.of();
        }
        return references.stream()
                .filter(
                        reference ->
                                reference.child().partitioning() == null
                                        && losesKeys(written, reference))
                .sorted(
                        Comparator.comparingLong(
                                reference -> catalog.declared(reference).key().oid()))
                .map(
                        reference ->
                                new ConstraintTrigger(
                                        ConstraintTrigger.Kind.PARENT,
                                        table.oid(),
                                        reference.child().oid(),
                                        reference.key().oid()))
                .toList();
    }

    private boolean losesKeys(WrittenTable written, Catalog.Reference reference) {
        return (written.deleted() || assignsKey(written, reference.key()))
                && isEnabled(written.table(), catalog.declared(reference).key());
    }

    private boolean assignsKey(WrittenTable written, Constraint.ForeignKey key) {
        return written.touches(
                written.table().namesakesOf(catalog.table(key.parent()), key.parentColumns()));
    }

    private static boolean isEnabled(Table table, Constraint constraint) {
        return !table.disabledTriggers().contains(constraint.oid());
    }

    private boolean exists(ConstraintTrigger trigger) {
        return catalog.find(trigger.owner()).orElse(null) instanceof Table owner
                && Lists.any(owner.constraints(), own -> own.oid() == trigger.constraint());
    }

    private boolean defers(ConstraintTrigger trigger) {
        Table owner = catalog.table(trigger.owner());
        return transaction.deferred().defers(owner, owner.constraint(trigger.constraint()));
    }

    /// Locks the table at a foreign key's other end, and joins the groups that may be asked about it.
    private void prepare(Firing firing) {
        Table child = catalog.table(firing.trigger().owner());
        Constraint constraint = child.constraint(firing.trigger().constraint());
        if (constraint instanceof Constraint.Key unique
                && (child.globalKeyOf(unique.index()).isPresent()
                        || isCheckedInOtherShards(child, child.index(unique.index())))) {
            attempt.reach(child);
        }
        if (!(constraint instanceof Constraint.ForeignKey key)) {
            return;
        }
        Table parent = catalog.table(key.parent());
        boolean defers = firing.timing() == Timing.DEFER;
        boolean acts =
                key.onDelete() != Constraint.Action.NO_ACTION
                        || key.onUpdate() != Constraint.Action.NO_ACTION;
        boolean ofParent = firing.trigger().kind() == ConstraintTrigger.Kind.PARENT;
        if (ofParent && (acts || !defers)) {
            attempt.lock(child.oid(), TableLock.ROW_EXCLUSIVE, false);
            if (!key.staysInShard(child, parent)) {
                attempt.reach(child);
            }
            if (parent.globalKeyOf(key.parentIndex()).isPresent()) {
                attempt.reach(parent);
            }
        } else if (!ofParent && !defers) {
            attempt.lock(parent.oid(), TableLock.ROW_SHARE, false);
            if (!(parent.distribution() instanceof Distribution.Reference)
                    && !key.staysInShard(child, parent)) {
                attempt.reach(parent);
            }
        }
    }

    private static boolean isCheckedInOtherShards(Table table, Index index) {
        return index.isExclusion() && !index.excludesWithinShard(table);
    }

    private List<ShardMessages.Fired> send(List<Firing> firings) {
        firings.forEach(this::prepare);
        BiFunction<Integer, TransactionHandle, Request<ShardMessages.Fired>> requests =
                (group, handle) -> new ShardMessages.FireTriggers(group, handle, firings);
        List<ShardMessages.Fired> answers =
                Lists.any(
                                firings,
                                firing -> firing.trigger().kind() != ConstraintTrigger.Kind.CHILD)
                        ? attempt.callInTurn(requests)
                        : attempt.callEach(requests);
        Set<ConstraintTrigger> deferred = new LinkedHashSet<>();
        answers.forEach(fired -> deferred.addAll(fired.deferred()));
        deferred.forEach(
                trigger ->
                        transaction.setDeferred(
                                transaction.deferred().plus(trigger, statement.getFirst())));
        return answers;
    }
}

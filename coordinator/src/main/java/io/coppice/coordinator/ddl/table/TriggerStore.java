package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.Trigger;
import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.definition.TriggerConditions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/// Adds, changes and removes triggers. Each partition has a copy of its parent's row triggers, under the same name.
record TriggerStore(DdlContext context) {
    /// The trigger that a new one replaces, if it may.
    static Optional<Trigger> replaced(Table owner, String name, boolean orReplace) {
        Optional<Trigger> old = owner.findTrigger(name);
        if (old.isPresent() && !orReplace) {
            throw taken(owner, name, "already exists");
        }
        if (old.isPresent() && old.get().deferral() != null) {
            throw taken(owner, name, "is a constraint trigger");
        }
        return old;
    }

    static SqlError taken(Table owner, String name, String how) {
        return SqlError.of(
                SqlState.DUPLICATE_OBJECT,
                "trigger \"%s\" for relation \"%s\" %s",
                name,
                owner.name(),
                how);
    }

    /// Takes the place of one that has its oid.
    void put(Table owner, Trigger trigger, boolean orReplace) {
        edit(
                owner,
                all -> {
                    all.removeIf(each -> each.oid() == trigger.oid());
                    all.add(trigger);
                });
        for (long partition : owner.partitionIds()) {
            if (trigger.forEachRow()) {
                copy(owner, trigger, context.table(partition), orReplace);
            } else {
                copyIn(context.table(partition), trigger)
                        .ifPresent(old -> remove(context.table(partition), old));
            }
        }
    }

    private void copy(Table parent, Trigger original, Table partition, boolean orReplace) {
        long oid =
                replaced(partition, original.name(), orReplace)
                        .map(Trigger::oid)
                        .orElseGet(context.editor()::newOid);
        Definition condition = TriggerConditions.copy(original, partition, context.planning());
        put(
                partition,
                original.copy(oid, partition.namesakesOf(parent, original.columns()), condition),
                orReplace);
    }

    void attach(Table parent, long partition) {
        for (Trigger own : context.table(partition).triggers()) {
            if (own.forEachRow() && own.hasTransitionTable()) {
                throw SqlError.of(
                                SqlState.FEATURE_NOT_SUPPORTED,
                                "trigger \"%s\" prevents table \"%s\" from becoming a partition",
                                own.name(),
                                context.table(partition).name())
                        .detail(
                                "ROW triggers with transition tables are not supported on partitions.");
            }
        }
        for (Trigger trigger : Lists.filter(parent.triggers(), Trigger::forEachRow)) {
            copy(parent, trigger, context.table(partition), false);
        }
    }

    void detach(Table partition) {
        Lists.filter(partition.triggers(), each -> each.parent() != null)
                .forEach(copy -> remove(partition, copy));
    }

    void remove(Table owner, Trigger trigger) {
        withCopies(
                owner,
                trigger,
                (table, each) -> {
                    edit(table, all -> all.removeIf(other -> other.oid() == each.oid()));
                    context.editor().drop(each.oid());
                });
    }

    void replace(Table owner, Trigger changed) {
        edit(owner, all -> all.replaceAll(each -> each.oid() == changed.oid() ? changed : each));
    }

    void withCopies(Table owner, Trigger trigger, BiConsumer<Table, Trigger> action) {
        action.accept(owner, trigger);
        for (Table partition : Lists.map(owner.partitionIds(), context::table)) {
            copyIn(partition, trigger).ifPresent(copy -> withCopies(partition, copy, action));
        }
    }

    private static Optional<Trigger> copyIn(Table partition, Trigger original) {
        return partition.triggers().stream()
                .filter(each -> Objects.equals(each.parent(), original.oid()))
                .findFirst();
    }

    private void edit(Table owner, Consumer<List<Trigger>> change) {
        if (context.catalog().find(owner.oid()).orElseThrow() instanceof View view) {
            context.lock(view.oid(), TableLock.ACCESS_EXCLUSIVE);
            View next =
                    view.withTriggers(
                            view.asTable()
                                    .annotated(draft -> change.accept(draft.triggers))
                                    .triggers());
            context.editor().put(next);
            context.requireLasting(next);
        } else {
            context.edit(owner.oid(), draft -> change.accept(draft.triggers));
        }
    }
}

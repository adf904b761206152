package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.WriteAction;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Lets an attempt's plans run: locks their tables, and keeps their writes until those are settled.
final class PlanAdmission {
    private final StatementAttempt attempt;
    private final ClientTransaction transaction;
    private final @Nullable PlanAdmission outer;
    private final List<PendingWrite> unsettled = new CopyOnWriteArrayList<>();
    private final Set<Long> scanned = ConcurrentHashMap.newKeySet();
    private final AdmittedPlans plans = new AdmittedPlans();
    private volatile boolean overlaps;

    /// @param outer that of the statement around this one
    PlanAdmission(
            StatementAttempt attempt,
            ClientTransaction transaction,
            @Nullable PlanAdmission outer) {
        this.attempt = attempt;
        this.transaction = transaction;
        this.outer = outer;
    }

    void admit(DistributedPlan plan) {
        plans.add(plan, attempt.catalog());
        plan.parents().forEach(this::lockParent);
        plan.allFragments().forEach(fragment -> admit(fragment.root(), plan));
    }

    /// A snapshot that lasts may yet read the other partitions, so none of them may be detached meanwhile.
    private void lockParent(long oid) {
        if (transaction.isolation().keepsSnapshot()) {
            attempt.lock(oid, TableLock.ACCESS_SHARE, false);
            if (attempt.recordsReads()) {
                transaction.noteReadPartitioned(oid, attempt.committed());
            }
        } else {
            attempt.lockOnly(oid, TableLock.ACCESS_SHARE, false);
        }
    }

    private void admit(PlanNode step, DistributedPlan plan) {
        if (step instanceof PlanNode.Write write) {
            admit(write.action(), plan);
        }
        if (step instanceof PlanNode.LockInTurn locks) {
            locks.targets().forEach(target -> admit(target.lock(), plan));
        }
        if (step instanceof PlanNode.Scan scan) {
            scanned.add(scan.table().id());
            attempt.locks()
                    .lock(LockGrant.Key.of(scan.table().id()), TableLock.ACCESS_SHARE, false);
        }
        step.inputs().forEach(input -> admit(input, plan));
    }

    private void admit(WriteAction action, DistributedPlan plan) {
        Table table = attempt.catalog().table(action.table().id());
        boolean temporary = attempt.catalog().schemaOf(table).isTemporary();
        if (transaction.isReadOnly() && !temporary) {
            throw readOnly(
                    switch (action) {
                        case WriteAction.Insert _ -> "INSERT";
                        case WriteAction.Update _ -> "UPDATE";
                        case WriteAction.Delete _ -> "DELETE";
                        case WriteAction.LockRows lock ->
                                "SELECT FOR " + lock.strength().name().replace('_', ' ');
                    });
        }
        TableLock mode =
                action instanceof WriteAction.LockRows
                        ? TableLock.ROW_SHARE
                        : TableLock.ROW_EXCLUSIVE;
        List<Long> partitions = plan.writtenPartitions().get(table.oid());
        if (partitions == null) {
            attempt.lock(table.oid(), mode, false);
        } else {
            attempt.lockOnly(table.oid(), mode, false);
            List<Long> closed = Lists.map(attempt.catalog().detachingBelow(table), Table::oid);
            Lists.except(partitions, closed)
                    .forEach(partition -> attempt.lockOnly(partition, mode, false));
        }
        if (spansShards(action)) {
            attempt.reach(table);
        }
        unsettled.add(new PendingWrite(action, partitions));
        overlaps =
                Lists.any(
                        unsettled,
                        write -> spansShards(write.action()) && writesUnderWay(write.table()) > 1);
        transaction.noteWritten(table.oid());
        if (!temporary) {
            transaction.noteSharingRows();
        }
    }

    private static boolean spansShards(WriteAction action) {
        return action instanceof WriteAction.Insert insert && insert.spansShards();
    }

    static SqlError readOnly(String command) {
        return SqlError.of(
                SqlState.READ_ONLY_SQL_TRANSACTION,
                "cannot execute %s in a read-only transaction",
                command);
    }

    /// The rows that an outer statement is still reading or writing would miss the change.
    void requireUnusedByOuter(Table table) {
        for (PlanAdmission frame = outer; frame != null; frame = frame.outer) {
            if (frame.scanned.contains(table.oid())
                    || Lists.any(frame.unsettled, write -> write.table() == table.oid())) {
                throw SqlError.of(
                        SqlState.OBJECT_IN_USE,
                        "cannot ALTER TABLE \"%s\" because it is being used by active queries in this session",
                        table.name());
            }
        }
    }

    /// The unsettled writes to a table or its relatives, of this statement and those around it.
    int writesUnderWay(long table) {
        Catalog catalog = attempt.catalog();
        LongUnaryOperator rootOf = oid -> catalog.rootOf(catalog.table(oid)).oid();
        long root = rootOf.applyAsLong(table);
        int own =
                Lists.filter(unsettled, write -> rootOf.applyAsLong(write.table()) == root).size();
        return outer == null ? own : own + outer.writesUnderWay(table);
    }

    AdmittedPlans plans() {
        return plans;
    }

    /// See `TransactionHandle`.
    boolean overlaps() {
        return overlaps;
    }

    void add(PendingWrite write) {
        if (!unsettled.contains(write)) {
            unsettled.add(write);
        }
    }

    List<PendingWrite> unsettled() {
        return List.copyOf(unsettled);
    }

    List<PendingWrite> takeUnsettled() {
        if (unsettled.isEmpty()) {
            return List.of();
        }
        List<PendingWrite> writes = unsettled();
        unsettled.clear();
        return writes;
    }
}

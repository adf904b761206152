package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.AlterAction;

/// DETACH PARTITION CONCURRENTLY, which keeps nobody from the other partitions. Its first transaction hides the
/// partition from new statements. The second, FINALIZE, waits for those who still use it.
record ConcurrentDetach(DdlContext context, long parentOid) {
    void run(AlterAction.DetachPartition action) {
        if (action.mode() == AlterAction.DetachPartition.Mode.FINALIZE) {
            finish(
                    new ObjectLookup(context)
                            .lockedTable(action.partition(), TableLock.ACCESS_EXCLUSIVE));
        } else {
            begin(
                    new ObjectLookup(context)
                            .lockedTable(action.partition(), TableLock.SHARE_UPDATE_EXCLUSIVE));
        }
    }

    private void begin(Table table) {
        Partitioning partitioning = lockParentOf(table);
        if (partitioning.hasDefault()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "cannot detach partitions concurrently when a default partition exists");
        }
        if (partitioning.detaching().isPresent()) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "partition \"%s\" already pending detach in partitioned table \"%s\"",
                            context.table(partitioning.detaching().get()).name(),
                            context.table(parentOid).name())
                    .hint(
                            "Use ALTER TABLE ... DETACH PARTITION ... FINALIZE to complete the pending detach operation.");
        }
        new PartitionCommands(context)
                .repartition(parentOid, partitioning.withDetaching(table.oid()));
    }

    private void finish(Table table) {
        Partitioning partitioning = lockParentOf(table);
        if (!context.table(parentOid).isDetaching(table.oid())) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "cannot complete detaching partition \"%s\"",
                            table.name())
                    .detail("There's no pending concurrent detach.");
        }
        new PartitionCommands(context).repartition(parentOid, partitioning.without(table.oid()));
        new PartitionCommands(context).release(table);
    }

    private Partitioning lockParentOf(Table table) {
        context.scope().lockOnly(parentOid, TableLock.SHARE_UPDATE_EXCLUSIVE, false);
        return new PartitionCommands(context).requireDetachable(parentOid, table);
    }
}

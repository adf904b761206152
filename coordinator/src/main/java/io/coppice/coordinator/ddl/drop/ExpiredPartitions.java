package io.coppice.coordinator.ddl.drop;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.PartitionPolicy;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Times;
import java.util.ArrayList;
import java.util.List;

/// Drops the partitions that lie wholly past their table's retention.
public record ExpiredPartitions(DdlContext context) {

    /// One that is being detached is to be kept as a table.
    public static List<Long> of(Table table, long now) {
        return PartitionPolicy.of(table).stream()
                .flatMap(
                        policy ->
                                requireNonNull(table.partitioning()).partitions().stream()
                                        .filter(each -> policy.hasExpired(each, now)))
                .filter(each -> !each.detaching())
                .map(Partitioning.Partition::table)
                .toList();
    }

    /// Keeps, with a warning, those that something else depends on.
    ///
    /// @return the partitions dropped
    public List<Table> drop(long parent, boolean skipLocked) {
        List<Table> expired =
                context.catalog().find(parent).orElse(null) instanceof Table table
                        ? Lists.map(of(table, Times.now()), context::table)
                        : List.of();
        if (expired.isEmpty() || !lock(parent, skipLocked)) {
            return List.of();
        }
        List<Table> dropped = new ArrayList<>();
        for (Table partition : expired) {
            try {
                new DropCascade(context, false).dropQuietly(List.of(partition));
                dropped.add(partition);
            } catch (SqlError error) {
                if (error.state() != SqlState.DEPENDENT_OBJECTS_STILL_EXIST) {
                    throw error;
                }
                context.host().warn(error.hint("It is past its table's retention."));
            }
        }
        return dropped;
    }

    private boolean lock(long parent, boolean skipLocked) {
        try {
            context.scope().lock(parent, TableLock.ACCESS_EXCLUSIVE, skipLocked);
            return true;
        } catch (SqlError error) {
            if (!skipLocked || error.state() != SqlState.LOCK_NOT_AVAILABLE) {
                throw error;
            }
            return false;
        }
    }
}

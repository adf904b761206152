package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows as ON CONFLICT sees them: the live ones, whether or not the statement's snapshot has them.
/// Each batch is one row, which starts with the columns of the table that the statement names.
public interface UpsertStore extends AutoCloseable {
    /// What a store needs to know of the statement.
    ///
    /// @param arbiters see [WriteAction.OnConflict]
    /// @param assigned the ids of the columns that DO UPDATE sets; null for DO NOTHING
    record Clause(long table, List<Long> arbiters, @Nullable List<Integer> assigned) {
        public static Clause of(long table, WriteAction.OnConflict clause) {
            WriteAction.DoUpdate update = clause.update();
            return new Clause(table, clause.arbiters(), update == null ? null : update.assigned());
        }

        /// @param index of the table, or of one of its partitions
        public boolean isArbiter(GroupAccess access, Index index) {
            return index.isUnique()
                    && (arbiters.isEmpty() || arbiters.contains(oidInTable(access, index)));
        }

        private long oidInTable(GroupAccess access, Index index) {
            if (index.table() == table || index.parent() == null) {
                return index.oid();
            }
            long parent = requireNonNull(access.definition(index.table()).table().parent());
            return oidInTable(access, access.definition(parent).table().index(index.parent()));
        }
    }

    sealed interface Outcome {}

    record Inserted(long id) implements Outcome {}

    /// A row is in the way of DO NOTHING.
    record Skipped() implements Outcome {}

    /// A row is in the way of DO UPDATE, and is locked now.
    record Locked(RowLocation row, Batch values) implements Outcome {}

    Outcome insertOrLock(Batch proposed);

    /// Gives a [Locked] row new values.
    void replace(RowLocation row, Batch values);

    @Override
    void close();
}

package io.coppice.engine.plan;

import io.coppice.engine.error.SqlError;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/// What a write does to a table with the rows that it is given, which arrive on one thread.
///
/// A partitioned table is named itself: the store sends each new row to its partition. A row is
/// changed at most once in a statement, and a later mention of it is skipped.
public sealed interface WriteAction {
    /// An output of an insert or an update: the oid of the partition that has the new row.
    int PARTITION = -1;

    /// An output of an insert: whether ON CONFLICT has updated a row instead.
    int UPDATED = -2;

    /// An output of an insert: a column of the row that ON CONFLICT has updated, as it was.
    static int oldColumn(int position) {
        return UPDATED - 1 - position;
    }

    TableRef table();

    /// The columns given for each row affected. The negative ones are those that the store adds.
    List<Integer> outputs();

    /// The input starts with the table's columns, in order. `outputs` choose among those of the row
    /// stored, and the input's further columns.
    record Insert(TableRef table, @Nullable OnConflict onConflict, List<Integer> outputs)
            implements WriteAction {
        /// Whether its one task takes all the rows, and writes to any shard.
        public boolean spansShards() {
            return onConflict != null && onConflict.global();
        }
    }

    /// `newRow` names the input column that holds each of the table's, changed or not, and `outputs`
    /// choose input columns. A row whose distribution or partition key changes is moved
    /// when the statement ends.
    ///
    /// @param assigned the ids of the columns in SET, which decide the lock and what is checked
    record Update(
            TableRef table,
            Locator row,
            List<Integer> newRow,
            List<Integer> assigned,
            List<Integer> outputs)
            implements WriteAction {}

    /// `outputs` choose input columns.
    record Delete(TableRef table, Locator row, List<Integer> outputs) implements WriteAction {}

    /// FOR UPDATE and its kin. `outputs` choose input columns.
    ///
    /// @param limit a bigint that reads no column, or null: stop after locking so many rows. Under a
    ///     LIMIT it is the count plus the offset, so that no other row is locked
    record LockRows(
            TableRef table,
            Locator row,
            RowLock strength,
            Waiting waiting,
            @Nullable Expr limit,
            List<Integer> outputs)
            implements WriteAction {}

    /// The input columns that name a stored row.
    ///
    /// @param repeated the error for a row that the statement has changed already; null to skip it
    /// @param rowId holds the scan's `StoredColumn.ROW_ID`; a null there is passed on and changes nothing
    /// @param partition for a partitioned table, holds the id of the row's partition as a bigint
    record Locator(int rowId, @Nullable Integer partition, SqlError.@Nullable Report repeated) {

        public Locator renumbered(IntUnaryOperator newIndex) {
            return new Locator(
                    newIndex.applyAsInt(rowId),
                    partition == null ? null : Integer.valueOf(newIndex.applyAsInt(partition)),
                    repeated);
        }
    }

    /// @param arbiters the unique indexes whose conflicts are handled; none means all of them
    /// @param global whether one of them is a global key, so that the row in the way may be on any shard
    /// @param update null for DO NOTHING
    record OnConflict(List<Long> arbiters, boolean global, @Nullable DoUpdate update) {}

    /// `condition` and `newRow` read the existing row's columns, then the proposed row's. `rules` read
    /// the new row.
    record DoUpdate(
            Expr condition,
            List<Expr> newRow,
            List<Integer> assigned,
            List<PlanNode.Check.Rule> rules) {}

    /// PostgreSQL's row locks, weakest first.
    enum RowLock {
        KEY_SHARE,
        SHARE,
        NO_KEY_UPDATE,
        UPDATE;

        /// This lock conflicts with the one returned and with all that are stronger.
        public RowLock weakestConflict() {
            return switch (this) {
                case KEY_SHARE -> UPDATE;
                case SHARE -> NO_KEY_UPDATE;
                case NO_KEY_UPDATE -> SHARE;
                case UPDATE -> KEY_SHARE;
            };
        }
    }

    /// What to do about a row that another transaction has locked.
    enum Waiting {
        WAIT,
        NOWAIT,
        SKIP_LOCKED
    }
}

package io.coppice.datanode.write;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.ShardWrites;
import java.util.function.Predicate;

/// Looks for the rows that stand in the way of a new key. Call it while the shard is held exclusively.
///
/// Uncommitted rows are indexed like any others, so a key needs no lock of its own: whoever finds it
/// among another transaction's rows waits for that transaction.
record UniqueKeys(ShardWrites own) {
    sealed interface KeyStatus {}

    record Free() implements KeyStatus {}

    record Taken(Version by, boolean committed) implements KeyStatus {}

    record Contested(GroupAccess.LockConflict conflict) implements KeyStatus {}

    /// What stands in the way of a new row's key.
    record KeyConflict(IndexLayout index, Version row, KeyStatus status) {}

    private static final Free FREE = new Free();

    KeyStatus test(IndexLayout index, byte[] key) {
        return test(index, key, version -> !version.isDead());
    }

    /// @param inTheWay chooses among the transaction's own versions
    KeyStatus test(IndexLayout index, byte[] key, Predicate<Version> inTheWay) {
        if (!index.mustBeUnique(key)) {
            return FREE;
        }
        KeyRange range = KeyRange.only(key);
        Version mine = own.rows().current().find(index, range, inTheWay);
        if (mine != null) {
            return new Taken(mine, false);
        }
        Version committed =
                own.shard()
                        .rows()
                        .current()
                        .find(
                                index,
                                range,
                                version ->
                                        !version.isDead() && !own.deleted().contains(version.id()));
        for (ShardWrites other : own.shard().writers()) {
            // Even a dead row of theirs counts, since they may roll back to a savepoint.
            if (other != own
                    && (committed != null
                            ? other.deleted().contains(committed.id())
                            : other.rows().current().find(index, range, _ -> true) != null)) {
                return new Contested(new GroupAccess.LockConflict(other.transaction()));
            }
        }
        return committed == null ? FREE : new Taken(committed, true);
    }

    /// Builds what an index lacks for the rows that may be in the way. Call it before taking the shard.
    ///
    /// @return false if the disk has no room for it all
    boolean prepare(IndexLayout index) {
        boolean whole = prepare(index, own.shard().rows());
        for (ShardWrites writer : own.shard().writers()) {
            whole &= prepare(index, writer.rows());
        }
        return whole;
    }

    private static boolean prepare(IndexLayout index, RowStore store) {
        if (store.current().runs().isEmpty()) {
            return true;
        }
        try (RowSet rows = store.tryAcquire()) {
            return rows == null || rows.prepare(index);
        }
    }
}

package io.coppice.datanode.write;

import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.key.SortedKeys;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SharedKeys;
import io.coppice.datanode.rows.StoredRow;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.engine.vector.Rows;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Looks for the rows that stand in the way of a new key. Call it while the shard is held exclusively.
///
/// Uncommitted rows are indexed like any others, so a key needs no lock of its own: whoever finds it
/// among another transaction's rows waits for that transaction.
record UniqueKeys(ShardWrites own) {
    sealed interface KeyStatus {}

    record Free() implements KeyStatus {}

    record Taken(Version by, boolean committed) implements KeyStatus {}

    record Contested(GroupAccess.LockConflict conflict) implements KeyStatus {}

    /// The status of the key of the row at `position` of a run.
    record KeyConflict(int position, KeyStatus status) {}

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

    /// The first key that a new run has twice. The shard need not be held.
    static @Nullable KeyConflict findRepeated(IndexLayout index, Run run, SortedKeys keys) {
        for (int rank = 1; rank < keys.count(); rank++) {
            if (keys.repeats(rank) && index.mustBeUnique(keys.key(rank))) {
                return new KeyConflict(
                        keys.position(rank),
                        new Taken(new StoredRow(run, keys.position(rank - 1)), false));
            }
        }
        return null;
    }

    /// The first key of a new run that another row has.
    @Nullable KeyConflict test(IndexLayout index, SharedKeys shared) {
        // Only the runs that the store covers have been compared.
        int[] ranks = prepare(index) ? shared.ranks() : Rows.range(0, shared.keys().count());
        for (int rank : ranks) {
            KeyConflict clash = testRank(index, shared.keys(), rank);
            if (clash != null) {
                return clash;
            }
        }
        KeyConflict clash = testBuffer(index, shared.keys(), own.shard().rows());
        for (ShardWrites writer : own.shard().writers()) {
            clash = clash != null ? clash : testBuffer(index, shared.keys(), writer.rows());
        }
        return clash;
    }

    private @Nullable KeyConflict testBuffer(IndexLayout index, SortedKeys keys, RowStore store) {
        KeyCursor buffered = store.current().buffer().cursor(index, KeyRange.ALL, false);
        while (buffered.next()) {
            int rank = keys.find(buffered.key());
            KeyConflict clash = rank < 0 ? null : testRank(index, keys, rank);
            if (clash != null) {
                return clash;
            }
        }
        return null;
    }

    private @Nullable KeyConflict testRank(IndexLayout index, SortedKeys keys, int rank) {
        KeyStatus status = test(index, keys.key(rank));
        return status instanceof Free ? null : new KeyConflict(keys.position(rank), status);
    }
}

package io.coppice.datanode.write;

import io.coppice.datanode.key.KeyFile;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.KeyCursor;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.StoredRow;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.ShardWrites;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
        KeyRange range = KeyRange.startingWith(key);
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

    /// The first key of a new run that is not free. Sorted keys are compared with sorted keys, so a
    /// load whose keys lie apart from the stored ones costs next to nothing.
    @Nullable KeyConflict test(IndexLayout index, Run run) {
        KeyFile keys = run.file().derived().keys(index);
        for (int rank = 1; rank < keys.count(); rank++) {
            if (keys.repeats(rank) && index.mustBeUnique(keys.key(rank))) {
                return new KeyConflict(
                        keys.position(rank),
                        new Taken(new StoredRow(run, keys.position(rank - 1)), false));
            }
        }
        List<RowSet> sets =
                Stream.concat(
                                Stream.of(own.shard().rows()),
                                own.shard().writers().stream().map(ShardWrites::rows))
                        .map(RowStore::current)
                        .toList();
        for (RowSet set : sets) {
            KeyConflict clash = testBuffer(index, keys, set);
            for (int i = 0; clash == null && i < set.runs().size(); i++) {
                clash = testSharedKeys(index, keys, set.runs().get(i).file().derived().keys(index));
            }
            if (clash != null) {
                return clash;
            }
        }
        return null;
    }

    private @Nullable KeyConflict testBuffer(IndexLayout index, KeyFile keys, RowSet set) {
        for (KeyCursor buffered = set.buffer().cursor(index, KeyRange.ALL, false);
                buffered.next(); ) {
            int rank = keys.rankOf(buffered.key());
            KeyConflict clash =
                    rank < keys.count() && Arrays.equals(keys.key(rank), buffered.key())
                            ? testRank(index, keys, rank)
                            : null;
            if (clash != null) {
                return clash;
            }
        }
        return null;
    }

    /// Each side leaps to the other's next key.
    private @Nullable KeyConflict testSharedKeys(IndexLayout index, KeyFile keys, KeyFile stored) {
        int storedRank = 0;
        for (int rank = 0; rank < keys.count(); ) {
            byte[] key = keys.key(rank);
            storedRank = stored.rankOf(key, storedRank);
            if (storedRank == stored.count()) {
                return null;
            }
            byte[] storedKey = stored.key(storedRank);
            KeyConflict clash = Arrays.equals(key, storedKey) ? testRank(index, keys, rank) : null;
            if (clash != null) {
                return clash;
            }
            rank = keys.rankOf(storedKey, rank + 1);
        }
        return null;
    }

    private @Nullable KeyConflict testRank(IndexLayout index, KeyFile keys, int rank) {
        KeyStatus status = test(index, keys.key(rank));
        return status instanceof Free ? null : new KeyConflict(keys.position(rank), status);
    }
}

package io.coppice.datanode.shard;

import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.Deletes;
import io.coppice.datanode.rows.RowIds;
import io.coppice.datanode.rows.RowSet;
import io.coppice.datanode.rows.RowStore;
import io.coppice.datanode.rows.Run;
import io.coppice.datanode.rows.SegmentFile;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction.RowLock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// One transaction's locks and uncommitted changes in one shard. Change it only while the shard is
/// held exclusively.
public final class ShardWrites {
    private final OpenTransaction transaction;
    private final Shard shard;
    private final RowStore rows;
    private final WriteMemory memory = new WriteMemory();
    private final RowIds deleted = new RowIds();
    private final List<RowIds> locks = Lists.generate(RowLock.values().length, _ -> new RowIds());

    private final RecheckedRows rechecked = new RecheckedRows();
    private final ChangedRowIds changed = new ChangedRowIds();
    private final ChangedRowIds copiedRemovals = new ChangedRowIds();
    private final ChangedRowIds copiedVersions = new ChangedRowIds();
    private final Map<Long, ChangedRowIds> keptKeys = new ConcurrentHashMap<>(0);
    private volatile long tableVersion;
    private volatile boolean departures;

    ShardWrites(OpenTransaction transaction, Shard shard) {
        this.transaction = transaction;
        this.shard = shard;
        rows = new RowStore(shard.key());
    }

    public OpenTransaction transaction() {
        return transaction;
    }

    public Shard shard() {
        return shard;
    }

    /// New versions, stamped with statement numbers.
    public RowStore rows() {
        return rows;
    }

    /// What the buffer of [#rows] takes.
    public WriteMemory memory() {
        return memory;
    }

    /// The committed rows that were deleted or replaced.
    public RowIds deleted() {
        return deleted;
    }

    public RecheckedRows rechecked() {
        return rechecked;
    }

    /// Says that an updated row may have left for another shard.
    public void noteDeparture() {
        departures = true;
    }

    /// The committed version of the table that its first rows were written for.
    long tableVersion() {
        return tableVersion;
    }

    public void writeFor(Table table) {
        if (transaction.redefinedAt(table.oid()) == 0 && !hasChanges()) {
            tableVersion = table.version();
        }
    }

    public boolean hasChanges() {
        try (RowSet own = rows.tryAcquire()) {
            return own == null
                    || !deleted.isEmpty()
                    || !own.runs().isEmpty()
                    || own.buffer().size() > 0;
        }
    }

    public void lock(int statement, long row, RowLock strength) {
        if (!holds(row, strength)) {
            locks.get(strength.ordinal()).add(statement, row);
        }
    }

    public boolean holds(long row, RowLock atLeast) {
        for (int strength = atLeast.ordinal(); strength < locks.size(); strength++) {
            if (locks.get(strength).contains(row)) {
                return true;
            }
        }
        return false;
    }

    /// Another transaction whose lock on a row rules out `wanted`, if there is one.
    public @Nullable OpenTransaction rivalFor(long row, RowLock wanted) {
        for (ShardWrites other : shard.writers()) {
            if (other != this && other.holds(row, wanted.weakestConflict())) {
                return other.transaction;
            }
        }
        return null;
    }

    public void noteChanged(int statement, long row) {
        changed.add(statement, row);
    }

    public boolean wasChangedBy(int statement, long row) {
        return changed.contains(statement, row);
    }

    public boolean wasChangedAfter(int statement, long row) {
        return changed.containsAfter(statement, row);
    }

    /// The places of those among some locked rows that have lost the version which they had after statement `since`.
    List<Integer> findChanged(long[] ids, int since) {
        try (RowSet own = rows.acquire();
                RowSet committed = shard.rows().acquire()) {
            return Lists.filter(
                    Lists.range(0, ids.length),
                    place -> {
                        Version mine = own.live(ids[place]);
                        return mine != null
                                ? mine.born() > since
                                : deleted.contains(ids[place])
                                        || committed.live(ids[place]) == null;
                    });
        }
    }

    /// Notes that a new row needs nothing more for a key: it has come from another shard with the value
    /// that it had for a foreign key, or ON CONFLICT has made its entry for a global one.
    public void noteKept(long key, int statement, long row) {
        keptKeys.computeIfAbsent(key, _ -> new ChangedRowIds()).add(statement, row);
    }

    public boolean hasKeptAny(long key) {
        return keptKeys.containsKey(key);
    }

    public boolean hasKept(long key, int statement, long row) {
        ChangedRowIds rows = keptKeys.get(key);
        return rows != null && rows.contains(statement, row);
    }

    /// Whether the other copies of a reference table have yet to remove a row. From now on they count as told.
    public boolean claimRemovalCopy(int statement, long row) {
        return copiedRemovals.addIfAbsent(statement, row);
    }

    /// The same for adding its new version, which is not due before the old one is gone there.
    public boolean claimVersionCopy(int statement, long row) {
        return (!wasChangedBy(statement, row) || copiedRemovals.contains(statement, row))
                && copiedVersions.addIfAbsent(statement, row);
    }

    /// The rows that a statement updated or deleted, in rising order.
    public LongStream changedBy(int statement) {
        return changed.of(statement);
    }

    void undoAfter(int statement, boolean keepLocks) {
        shard.change(
                () -> {
                    rows.undoAfter(statement, changed.removeAfter(statement));
                    memory.hold(rows.current().buffer().estimatedBytes());
                    deleted.undoAfter(statement);
                    if (!keepLocks) {
                        locks.forEach(ids -> ids.undoAfter(statement));
                    }
                });
    }

    GroupChanges.OfShard toChange(TableLayout layout, boolean withLocks) {
        RowSet own = rows.current();
        List<BufferedRow> live = Lists.filter(own.buffer().rows(), row -> !row.isDead());
        return new GroupChanges.OfShard(
                shard.id(),
                transaction.findArriving(shard.id()) != null,
                shard.nextRowId(),
                layout.columnIds(),
                live.isEmpty() ? null : BufferedRow.toBatch(live, layout.columnsWithId()),
                Lists.map(Lists.filter(own.runs(), run -> run.liveRows() > 0), ShardWrites::loadOf),
                deleted.toBytes(),
                withLocks ? locks.stream().map(RowIds::toBytes).toList() : List.of(),
                departures);
    }

    private static GroupChanges.Load loadOf(Run run) {
        return new GroupChanges.Load(run.file().name(), Deletes.pack(run.deletes().positions()));
    }

    /// Takes on what a prepare logged.
    void restore(GroupChanges.OfShard change, LongFunction<SegmentFile> files) {
        shard.skipIdsBelow(change.nextRowId());
        change.addTo(rows, 1, files);
        deleted.load(1, change.deleted());
        for (int strength = 0; strength < change.locks().size(); strength++) {
            locks.get(strength).load(1, change.locks().get(strength));
        }
    }

    void close() {
        shard.change(
                () -> {
                    shard.writers().remove(this);
                    rows.close();
                    memory.hold(0);
                });
    }
}

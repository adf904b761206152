package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.RowCondition;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.DeleteBatch;
import io.coppice.datanode.rows.IndexKeyEncoder;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowBuffer;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.RunWriter;
import io.coppice.datanode.rows.SegmentFolder;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.Shard;
import io.coppice.datanode.shard.ShardRead;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.shard.WriteMemory;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Locks, removes and adds the rows of one shard for one statement, on one thread.
public final class RowEditor implements AutoCloseable {
    /// From this size on, new rows go straight to a segment.
    private static final int BULK_ROWS = 4096;

    private static final long BULK_BYTES = 1 << 20;

    /// A transaction's buffer moves to a segment at this size.
    private static final int SPILL_ROWS = 2 * Segment.CHUNK_ROWS;

    private static final long SPILL_BYTES = 8 << 20;

    private final GroupAccess access;
    private final TableLayout layout;
    private final Shard shard;
    private final ShardWrites own;
    private final UniqueKeys uniqueKeys;
    private final Map<IndexLayout, IndexKeyEncoder> keyMakers = new HashMap<>(4);
    private final List<IndexLayout> checked;
    private @Nullable BatchBuilder pending;
    private @Nullable RunWriter run;
    private final WriteMemory memory = new WriteMemory();
    private boolean bulk;
    private boolean spillDue;
    private @Nullable Function<Version, SqlError> duplicates;

    /// @param checks chooses the indexes whose keys new rows may repeat or fail to compute
    public RowEditor(
            GroupAccess access,
            TableVersion definition,
            Shard shard,
            Predicate<IndexLayout> checks) {
        this.access = access;
        this.shard = shard;
        layout = definition.layout();
        own = access.transaction().writesTo(shard);
        own.writeFor(layout.table());
        uniqueKeys = new UniqueKeys(own);
        checked =
                Lists.filter(
                        layout.btrees(),
                        index ->
                                (index.index().isUnique() || !index.isPlain())
                                        && checks.test(index));
    }

    public TableLayout layout() {
        return layout;
    }

    public ShardWrites own() {
        return own;
    }

    /// Sets the error for a row whose key is taken, in place of the one that names this table.
    public void reportDuplicates(Function<Version, SqlError> error) {
        duplicates = error;
    }

    SqlError duplicate(IndexLayout index, Version row) {
        return duplicates != null
                ? duplicates.apply(row)
                : Violations.duplicate(layout.table(), index.index(), keyValuesOf(index, row));
    }

    /// The columns of the live row that has a key, once those who are adding or removing it have ended.
    public @Nullable Object @Nullable [] awaitHolder(IndexLayout index, byte[] key) {
        List<@Nullable Object[]> holders = new ArrayList<>(1);
        untilUnobstructed(
                () -> {
                    UniqueKeys.KeyStatus status = test(index, key);
                    if (status instanceof UniqueKeys.Taken taken) {
                        holders.add(new RowFetcher(layout.columns()).fetch(taken.by()));
                    }
                    return status instanceof UniqueKeys.Contested(var conflict) ? conflict : null;
                });
        return holders.isEmpty() ? null : holders.getFirst();
    }

    /// Locks rows in turn, waiting as `request` says, and perhaps removes them.
    public LockResult[] claim(long[] ids, int count, LockRequest request) {
        return claim(ids, count, _ -> request);
    }

    /// @param requests by the place of the row's id
    LockResult[] claim(long[] ids, int count, IntFunction<LockRequest> requests) {
        RowClaims claims = new RowClaims(access, layout, own, ids, count, requests);
        try {
            untilUnobstructed(claims::proceed);
        } finally {
            claims.giveUp();
        }
        return claims.results();
    }

    /// Removes rows that are known to be live once the commits under way are applied.
    public void removeKnown(long[] ids, RowLock strength) {
        access.awaitCommits(shard, _ -> true);
        if (!Arrays.stream(claim(ids, ids.length, LockRequest.latest(strength, true)))
                .allMatch(LockResult.TAKEN::equals)) {
            throw new IllegalStateException(
                    "shard " + shard.id() + " lacks a row that it must have");
        }
    }

    /// Takes back the transaction's own versions of rows that it has changed already.
    public void withdraw(List<Version> versions) {
        if (!versions.isEmpty()) {
            own.noteDeparture();
        }
        untilUnobstructed(
                () -> {
                    DeleteBatch deletes = new DeleteBatch(access.statement());
                    versions.forEach(
                            version -> {
                                Version live =
                                        requireNonNull(own.rows().current().live(version.id()));
                                deletes.add(live);
                            });
                    deletes.apply();
                    return null;
                });
    }

    /// Sends the rows to come straight to a segment, however few they are. Call it before the first.
    void bypassBuffer() {
        bulk = true;
    }

    /// Adds new rows, which have the table's columns.
    public void insert(Batch rows) {
        append(withNewIds(rows));
    }

    public Batch withNewIds(Batch rows) {
        long first = shard.takeIds(rows.size());
        long[] ids = new long[rows.size()];
        Arrays.setAll(ids, row -> first + row);
        return rows.withColumns(new LongVector(SqlType.INT8, ids, null));
    }

    /// Adds versions, which have the table's columns and then their ids. They show by [#finish].
    public void append(Batch rows) {
        if (!bulk) {
            if (pending == null) {
                pending = new BatchBuilder(TableLayout.typesOf(layout.columnsWithId()));
            }
            pending.append(rows);
            bulk = pending.size() >= BULK_ROWS || pending.retainedBytes() >= BULK_BYTES;
            memory.hold(pending.retainedBytes());
            bulk |= memory.isOverShare();
            if (bulk) {
                Batch first = pending.build();
                pending = null;
                append(first);
            }
            return;
        }
        if (run == null) {
            SegmentFolder scratch = access.scratch();
            run = new RunWriter(scratch, scratch.disk(), layout, access.statement());
        }
        run.append(rows);
        memory.hold(run.heldBytes());
        if (memory.isOverShare()) {
            bulk = false;
            finishRun(run);
        } else if (run.isFull()) {
            finishRun(run);
        }
    }

    public void finish() {
        if (run != null) {
            finishRun(run);
        }
        if (pending != null) {
            Batch rows = pending.build();
            pending = null;
            int[] done = {0};
            untilUnobstructed(
                    () -> {
                        for (; done[0] < rows.size(); done[0]++) {
                            GroupAccess.LockConflict conflict = tryToBuffer(version(rows, done[0]));
                            if (conflict != null) {
                                return conflict;
                            }
                        }
                        return null;
                    });
        }
    }

    BufferedRow version(Batch rows, int row) {
        return BufferedRow.of(layout.columnIds(), rows, row, access.statement());
    }

    UniqueKeys.KeyStatus test(IndexLayout index, BufferedRow row) {
        byte[] key = keyMaker(index).keyOf(row);
        return key == null ? new UniqueKeys.Free() : test(index, key);
    }

    private UniqueKeys.KeyStatus test(IndexLayout index, byte[] key) {
        noteLookAt(index, key);
        return uniqueKeys.test(index, key);
    }

    void noteLookAt(IndexLayout index, byte[] key) {
        if (access.recordsReads() && index.mustBeUnique(key)) {
            access.noteGuardedRead(shard, ShardRead.ofKeys(index, KeyRange.only(key)));
        }
    }

    /// Records that ON CONFLICT has found a row in the way of a proposed one.
    ///
    /// @param locks whether it will lock that row and read its columns
    void noteInTheWay(IndexLayout index, BufferedRow proposed, boolean locks) {
        if (!access.recordsReads()) {
            return;
        }
        KeyRange key = KeyRange.only(requireNonNull(keyMaker(index).keyOf(proposed)));
        if (locks) {
            access.noteGuardedRead(
                    shard,
                    ShardRead.ofIndex(index, List.of(key), layout.columns(), RowCondition.ANY));
        } else {
            access.noteRead(shard, ShardRead.ofKeys(index, key));
        }
    }

    /// Adds a version unless one of its keys is contested. Call it inside [#untilUnobstructed].
    GroupAccess.@Nullable LockConflict tryToBuffer(BufferedRow row) {
        for (IndexLayout index : checked) {
            GroupAccess.LockConflict conflict = conflictOf(test(index, row), index, row);
            if (conflict != null) {
                return conflict;
            }
        }
        for (IndexLayout index : layout.inverted()) {
            // A key that cannot be computed is an error now, though its tokens are made later.
            if (!index.isPlain()) {
                var _ = keyMaker(index).keyValuesOf(row.values(index.inputs()));
            }
        }
        RowBuffer buffer = own.rows().current().buffer();
        buffer.append(row);
        own.memory().hold(buffer.estimatedBytes());
        spillDue |=
                buffer.size() % SPILL_ROWS == 0
                        || buffer.estimatedBytes() >= SPILL_BYTES
                        || own.memory().isOverShare();
        return null;
    }

    private GroupAccess.@Nullable LockConflict conflictOf(
            UniqueKeys.KeyStatus status, IndexLayout index, Version row) {
        return switch (status) {
            case UniqueKeys.Free _ -> null;
            case UniqueKeys.Contested(var conflict) -> conflict;
            case UniqueKeys.Taken taken ->
                    throw isPastSnapshot(taken)
                            ? Violations.concurrentUpdate(access.handle())
                            : duplicate(index, row);
        };
    }

    /// A serializable transaction may have found the key free, and is to run again and see the row.
    private boolean isPastSnapshot(UniqueKeys.Taken taken) {
        return access.recordsReads()
                && taken.committed()
                && mayHaveLooked()
                && shard.rows().current().visible(taken.by().id(), access.handle().snapshot())
                        == null;
    }

    /// A query may have read another copy of a reference table, or the rows that a key table stands for.
    private boolean mayHaveLooked() {
        Table table = layout.table();
        return table.distribution() instanceof Distribution.Reference
                || table.holdsKeys()
                || access.transaction().reads().hasRead(shard);
    }

    private @Nullable Object[] keyValuesOf(IndexLayout index, Version row) {
        return requireNonNull(
                keyMaker(index).keyValuesOf(new RowFetcher(index.inputs()).fetch(row)));
    }

    private IndexKeyEncoder keyMaker(IndexLayout index) {
        return keyMakers.computeIfAbsent(index, IndexKeyEncoder::new);
    }

    private void finishRun(RunWriter writer) {
        run = null;
        memory.hold(0);
        try (writer;
                NewRun written = new NewRun(own, writer.finish(List.of()))) {
            for (IndexLayout index : layout.indexes()) {
                access.cancellation().check();
                boolean unique = index.index().isUnique() && checked.contains(index);
                if (unique && access.recordsReads()) {
                    access.noteGuardedRead(shard, ShardRead.ofKeys(index, KeyRange.ALL));
                }
                conflictOf(written.index(index, unique));
            }
            untilUnobstructed(() -> conflictOf(written.tryToAdd()));
        }
    }

    private GroupAccess.@Nullable LockConflict conflictOf(UniqueKeys.@Nullable KeyConflict clash) {
        return clash == null ? null : conflictOf(clash.status(), clash.index(), clash.row());
    }

    /// Runs `attempt` with the shard held exclusively, and again after each conflict that it returns.
    void untilUnobstructed(Supplier<GroupAccess.@Nullable LockConflict> attempt) {
        while (true) {
            access.cancellation().check();
            checked.forEach(uniqueKeys::prepare);
            GroupAccess.LockConflict conflict =
                    shard.<GroupAccess.@Nullable LockConflict>exclusively(
                            () -> {
                                access.transaction().requireOpen(access.statement());
                                if (shard.rows().isClosed() || shard.hasMoved()) {
                                    throw OpenTransaction.lost();
                                }
                                return attempt.get();
                            });
            if (conflict == null) {
                spillIfDue();
                return;
            }
            access.await(conflict);
        }
    }

    private void spillIfDue() {
        if (spillDue) {
            spillDue = false;
            BufferSpill spill = new BufferSpill(access, own, layout);
            untilUnobstructed(
                    () -> {
                        spill.write();
                        return null;
                    });
            spill.index();
        }
    }

    /// The lock that an update of these columns takes.
    public static RowLock lockForAssigning(TableLayout layout, Collection<Integer> columnIds) {
        boolean keys =
                Lists.any(
                        layout.btrees(),
                        index ->
                                index.index().isUnique()
                                        && index.isPlain()
                                        && index.reads(columnIds));
        return keys ? RowLock.UPDATE : RowLock.NO_KEY_UPDATE;
    }

    @Override
    public void close() {
        memory.hold(0);
        if (run != null) {
            run.close();
        }
    }
}

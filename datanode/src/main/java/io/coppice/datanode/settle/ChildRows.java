package io.coppice.datanode.settle;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.datanode.write.RowEditor;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Checks that the rows which a statement added have their parents, and locks those FOR KEY SHARE.
record ChildRows(ShardMessenger peers, ShardDelta step) {
    void requireParents() {
        step.table().constraints(Constraint.ForeignKey.class).forEach(this::requireParents);
    }

    private void requireParents(Constraint.ForeignKey key) {
        Table parent = peers.access().definition(key.parent()).table();
        List<Integer> parentColumns = parent.index(key.parentIndex()).leadingColumnIds();
        List<Integer> columns =
                parentColumns.stream()
                        .map(id -> key.columns().get(key.parentColumns().indexOf(id)))
                        .toList();
        List<StoredColumn> stored = step.definition().layout().columns(columns);
        RowFetcher fetcher = new RowFetcher(stored);
        RowFetcher oldValues = new RowFetcher(stored);
        // A row that an action has changed again is checked in the next round.
        ShardDelta.inBatches(
                step.added().filter(version -> !version.isDead()),
                Segment.CHUNK_ROWS,
                versions ->
                        lockParentsOf(
                                versions, key, parent, parentColumns, columns, fetcher, oldValues));
    }

    private void lockParentsOf(
            List<Version> versions,
            Constraint.ForeignKey key,
            Table parent,
            List<Integer> parentColumns,
            List<Integer> columns,
            RowFetcher fetcher,
            RowFetcher oldValues) {
        Batch values = fetcher.fetch(versions);
        Set<List<@Nullable Object>> seen = new HashSet<>();
        int[] rows =
                IntStream.range(0, values.size())
                        .filter(row -> needsLookup(row, key, oldValues, versions, values, seen))
                        .toArray();
        BiConsumer<PeerMessages.Target, Batch> lock =
                (target, keys) -> {
                    int missing =
                            peers.call(
                                    target,
                                    new PeerMessages.LockParents(target, key.parentIndex(), keys));
                    if (missing >= 0) {
                        throw missingParent(key, parent, columns, keys, missing);
                    }
                };
        Batch keys = new BatchBuffer().keep(values, rows, rows.length);
        if (rows.length > 0 && parent.distribution() instanceof Distribution.Reference) {
            lock.accept(peers.targetIn(peers.access().group(), parent, 0), keys);
        } else if (rows.length > 0) {
            peers.route(parent, parentColumns, keys, lock);
        }
    }

    private boolean needsLookup(
            int row,
            Constraint.ForeignKey key,
            RowFetcher oldValues,
            List<Version> versions,
            Batch values,
            Set<List<@Nullable Object>> seen) {
        Version old = step.committedVersionOf(versions.get(row));
        @Nullable Object[] value = values.row(row);
        return needsParent(key, value)
                && (old == null || !Arrays.equals(oldValues.fetch(old), value))
                && seen.add(Arrays.asList(value));
    }

    private SqlError missingParent(
            Constraint.ForeignKey key,
            Table parent,
            List<Integer> columns,
            Batch keys,
            int missing) {
        List<Integer> order = key.columns().stream().map(columns::indexOf).toList();
        return key.missingParent(step.table(), parent, keys.select(order).row(missing));
    }

    private boolean needsParent(Constraint.ForeignKey key, @Nullable Object[] values) {
        long nulls = Arrays.stream(values).filter(Objects::isNull).count();
        if (key.matchFull() && nulls > 0 && nulls < values.length) {
            throw key.partlyNull(step.table());
        }
        return nulls == 0;
    }

    static int lockParents(GroupAccess access, PeerMessages.LockParents request) {
        TableVersion parent = access.definition(request.target().table());
        try (RowEditor editor =
                        new RowEditor(
                                access,
                                parent,
                                parent.shardAt(request.target().shardIndex()),
                                _ -> false);
                LockedRows rows =
                        LockedRows.find(
                                access,
                                editor,
                                parent.layout().btree(request.index()),
                                request.keys(),
                                RowLock.KEY_SHARE)) {
            BitSet found = new BitSet();
            rows.matches().forEach(match -> found.set(match.key()));
            return found.cardinality() == request.keys().size() ? -1 : found.nextClearBit(0);
        }
    }
}

package io.coppice.datanode.settle;

import io.coppice.catalog.model.Constraint;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.segment.Segment;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.Values;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Tells the tables that refer to a shard's rows which keys a statement has deleted or changed.
record ParentChanges(ShardMessenger peers, ShardDelta step) {
    /// Returns the tables in which that changed rows.
    Set<Long> follow() {
        Set<Long> changed = new LinkedHashSet<>();
        for (TableVersion child : peers.access().childrenOf(step.table())) {
            for (Constraint.ForeignKey key :
                    child.table().constraints(Constraint.ForeignKey.class)) {
                if (key.parent() == step.table().oid()) {
                    ShardDelta.inBatches(
                            step.changes(),
                            Segment.CHUNK_ROWS,
                            changes -> {
                                for (Batch keys : lostKeys(key, changes)) {
                                    peers.route(
                                            child.table(),
                                            key.columns(),
                                            keys,
                                            (target, some) -> follow(target, some, changed, key));
                                }
                            });
                }
            }
        }
        return changed;
    }

    private void follow(
            PeerMessages.Target target, Batch some, Set<Long> changed, Constraint.ForeignKey key) {
        if (peers.call(target, new PeerMessages.FollowParents(target, key.oid(), some))) {
            changed.add(target.table());
        }
    }

    /// The keys of deleted rows; and those of updated rows, old beside new.
    private List<Batch> lostKeys(Constraint.ForeignKey key, List<ShardDelta.Change> changes) {
        TableLayout layout = step.definition().layout();
        List<StoredColumn> columns = layout.columns(key.parentColumns());
        List<SqlType> types = TableLayout.typesOf(columns);
        RowFetcher fetcher = new RowFetcher(columns);
        BatchBuilder deleted = new BatchBuilder(types);
        BatchBuilder updated =
                new BatchBuilder(
                        Collections.nCopies(2, types).stream().flatMap(List::stream).toList());
        try (SnapshotView now = SnapshotView.applied(peers.access(), step.writes().shard())) {
            for (ShardDelta.Change change : changes) {
                @Nullable Object[] old = fetcher.fetch(change.before());
                @Nullable Object[] next =
                        change.after() == null ? null : fetcher.fetch(change.after());
                boolean lost =
                        Arrays.stream(old).allMatch(Objects::nonNull)
                                && (next == null || differ(types, old, next));
                if (!lost
                        || ((next == null ? key.onDelete() : key.onUpdate())
                                        == Constraint.Action.NO_ACTION
                                && isTakenOver(now, key, old))) {
                    continue;
                }
                if (next == null) {
                    deleted.appendRow(old);
                } else {
                    updated.appendRow(
                            Stream.concat(Arrays.stream(old), Arrays.stream(next)).toArray());
                }
            }
        }
        return Stream.of(deleted, updated)
                .filter(rows -> rows.size() > 0)
                .map(BatchBuilder::build)
                .toList();
    }

    private static boolean differ(
            List<SqlType> types, @Nullable Object[] old, @Nullable Object[] next) {
        return IntStream.range(0, old.length)
                .anyMatch(i -> Values.compareNullsLast(types.get(i), old[i], next[i]) != 0);
    }

    /// Whether another row has the key now.
    private boolean isTakenOver(
            SnapshotView now, Constraint.ForeignKey key, @Nullable Object[] values) {
        IndexLayout index = step.definition().layout().btree(key.parentIndex());
        @Nullable Object[] inIndexOrder =
                index.index().leadingColumnIds().stream()
                        .map(id -> values[key.parentColumns().indexOf(id)])
                        .toArray();
        return now.find(index, KeyRange.startingWith(index.format().encode(inIndexOrder))) != null;
    }
}

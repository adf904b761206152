package io.coppice.datanode.settle;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.datanode.key.KeyRange;
import io.coppice.datanode.read.SnapshotView;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Tells a table that refers to a shard's rows which of their keys have been deleted or changed.
final class ParentChanges {
    private final ShardMessenger peers;
    private final ShardDelta step;
    private final Table child;
    private final Constraint.ForeignKey key;
    private final ShardMessages.Timing timing;
    private final ShardMessages.Handling handling;

    /// The table that the key names, of which the shard's may be a partition.
    private final Table referenced;

    private final List<Integer> columnIds;
    private boolean changedRows;
    private boolean leftWork;

    ParentChanges(
            ShardMessenger peers,
            ShardDelta step,
            Table child,
            Constraint.ForeignKey key,
            ShardMessages.Firing firing) {
        this.peers = peers;
        this.step = step;
        this.child = child;
        this.key = key;
        timing = firing.timing();
        handling = firing.handling();
        referenced = peers.access().definition(key.parent()).table();
        columnIds = step.table().namesakesOf(referenced, key.parentColumns());
    }

    void follow(Consumer<ShardMessages.LostKeys> collected) {
        List<Integer> routing = key.unconvertedColumns(child, referenced);
        Consumer<ShardMessages.LostKeys> send =
                lost -> {
                    peers.route(child, routing, lost.keys(), this::follow);
                    if (handling == ShardMessages.Handling.COLLECT) {
                        collected.accept(lost);
                    }
                };
        ShardDelta.inBatches(
                step.changes(), Segment.CHUNK_ROWS, changes -> lostKeys(changes).forEach(send));
    }

    /// Whether [#follow] has changed rows of the referring table.
    boolean changedRows() {
        return changedRows;
    }

    /// Whether [#follow] has left a check for later.
    boolean leftWork() {
        return leftWork;
    }

    private void follow(PeerMessages.Target target, Batch keys) {
        changedRows |=
                peers.call(
                        target, new PeerMessages.FollowParents(target, key.oid(), keys, handling));
    }

    private List<ShardMessages.LostKeys> lostKeys(List<ShardDelta.Change> changes) {
        List<StoredColumn> columns = step.definition().layout().columns(columnIds);
        List<SqlType> types = TableLayout.typesOf(columns);
        RowFetcher fetcher = new RowFetcher(columns);
        BatchBuilder deleted = new BatchBuilder(types);
        BatchBuilder updated = new BatchBuilder(Lists.concat(types, types));
        for (ShardDelta.Change change : changes) {
            @Nullable Object[] old = fetcher.fetch(change.before());
            @Nullable Object[] next = change.after() == null ? null : fetcher.fetch(change.after());
            boolean lost =
                    Arrays.stream(old).allMatch(Objects::nonNull)
                            && (next == null || differ(types, old, next));
            if (lost && next == null) {
                deleted.appendRow(old);
            } else if (lost) {
                updated.appendRow(Stream.concat(Arrays.stream(old), Arrays.stream(next)).toArray());
            }
        }
        return Stream.of(
                        new ShardMessages.LostKeys(true, due(key.onDelete(), deleted.build())),
                        new ShardMessages.LostKeys(false, due(key.onUpdate(), updated.build())))
                .filter(lost -> lost.keys().size() > 0)
                .toList();
    }

    /// Those of some lost keys that are to be followed now. Only NO ACTION can wait, or be satisfied by another row.
    private Batch due(Constraint.Action action, Batch lost) {
        BitSet due = new BitSet();
        boolean verifies = handling == ShardMessages.Handling.VERIFY && action.changesRows();
        if (handling == ShardMessages.Handling.LOCK || handling == ShardMessages.Handling.COLLECT) {
            due.set(0, lost.size(), action.changesRows());
        } else if (action != Constraint.Action.NO_ACTION && !verifies) {
            due.set(0, lost.size(), timing != ShardMessages.Timing.RESUME);
        } else if (timing == ShardMessages.Timing.DEFER && !verifies) {
            leftWork |= lost.size() > 0;
        } else if (lost.size() > 0) {
            due.set(0, lost.size());
            takenOver(lost, due).forEach(due::clear);
        }
        return KeyLocator.rowsOf(lost, due.stream().boxed().toList());
    }

    /// A key that is only spelled otherwise, as 1.10 for 1.1, has changed too.
    private static boolean differ(
            List<SqlType> types, @Nullable Object[] old, @Nullable Object[] next) {
        return IntStream.range(0, old.length)
                .anyMatch(
                        i ->
                                !new Expr.Constant(types.get(i), old[i])
                                        .equals(new Expr.Constant(types.get(i), next[i])));
    }

    /// The numbers of the keys that other rows have now. Unless the key is global, those are in this shard.
    private Collection<Integer> takenOver(Batch lost, BitSet numbers) {
        IndexLayout index = step.definition().layout().btree(indexIn(step.table()));
        Batch keys = lost.select(Lists.map(index.index().leadingColumnIds(), columnIds::indexOf));
        GlobalKey global = referenced.globalKeyOf(key.parentIndex()).orElse(null);
        if (global != null) {
            return new KeyLocator(peers, referenced, global).locate(keys, numbers).keySet();
        }
        try (SnapshotView now = SnapshotView.applied(peers.access(), step.writes().shard())) {
            IntFunction<KeyRange> range =
                    number -> KeyRange.only(index.format().encode(keys.row(number)));
            return numbers.stream()
                    .filter(number -> now.find(index, range.apply(number)) != null)
                    .boxed()
                    .toList();
        }
    }

    private long indexIn(Table table) {
        if (table.oid() == key.parent()) {
            return key.parentIndex();
        }
        Table above = peers.access().definition(requireNonNull(table.parent())).table();
        return table.partOf(indexIn(above)).orElseThrow().oid();
    }
}

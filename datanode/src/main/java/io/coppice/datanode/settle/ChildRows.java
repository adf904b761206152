package io.coppice.datanode.settle;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.GlobalKey;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.segment.Segment;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.StoredColumn;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Checks that the rows which were added have their parents, and locks those FOR KEY SHARE.
final class ChildRows {
    private final ShardMessenger peers;
    private final ShardDelta step;
    private final Constraint.ForeignKey key;
    private final Table parent;
    private final List<Integer> parentColumns;

    /// The referring columns, in the order of the parent's index.
    private final List<Integer> columns;

    private final List<StoredColumn> stored;

    ChildRows(ShardMessenger peers, ShardDelta step, Constraint.ForeignKey key) {
        this.peers = peers;
        this.step = step;
        this.key = key;
        parent = peers.access().definition(key.parent()).table();
        parentColumns = parent.index(key.parentIndex()).leadingColumnIds();
        columns =
                Lists.map(parentColumns, id -> key.columns().get(key.parentColumns().indexOf(id)));
        stored = step.definition().layout().columns(columns);
    }

    /// Whether any row is new, or has another key.
    boolean anyToCheck() {
        return withNewKeys(step.added()).findAny().isPresent();
    }

    /// A row that has only moved to this shard may be an orphan of old. Its parent is locked all the same,
    /// or a delete could miss the row in both shards.
    void requireParents() {
        lockParents(step.added().filter(version -> !hasOnlyMoved(version)), true);
        if (step.writes().hasKeptAny(key.oid())) {
            lockParents(step.added().filter(this::hasOnlyMoved), false);
        }
    }

    private boolean hasOnlyMoved(Version version) {
        return step.writes().hasKept(key.oid(), (int) version.born(), version.id());
    }

    private Stream<Version> withNewKeys(Stream<Version> versions) {
        RowFetcher fetcher = new RowFetcher(stored);
        return versions.filter(version -> !step.keepsCommitted(version, fetcher));
    }

    /// A row that the statement's actions have changed again is checked in the next round.
    private void lockParents(Stream<Version> added, boolean required) {
        Stream<Version> rows =
                step.isUnderWay(peers.access())
                        ? added.filter(version -> !version.isDead())
                        : step.current(added);
        RowFetcher fetcher = new RowFetcher(stored);
        ShardDelta.inBatches(
                withNewKeys(rows),
                Segment.CHUNK_ROWS,
                versions -> lockParents(fetcher.fetch(versions), required));
    }

    private void lockParents(Batch values, boolean required) {
        Set<List<@Nullable Object>> seen = new HashSet<>();
        IntPredicate needsNewParent =
                row ->
                        needsParent(values.row(row), required)
                                && seen.add(Arrays.asList(values.row(row)));
        int[] rows = IntStream.range(0, values.size()).filter(needsNewParent).toArray();
        if (rows.length == 0) {
            return;
        }
        BiConsumer<PeerMessages.Target, Batch> lock =
                (target, keys) -> {
                    int missing =
                            ParentLocks.ask(peers, parent, target, key.parentIndex(), keys)
                                    .nextClearBit(0);
                    if (missing < keys.size() && required) {
                        throw missingParent(keys, missing);
                    }
                };
        Batch keys = withConversions(new BatchBuffer().keep(values, rows, rows.length));
        GlobalKey global = parent.globalKeyOf(key.parentIndex()).orElse(null);
        if (global != null) {
            int missing = new GlobalParents(peers, parent, global).lock(keys);
            if (missing >= 0 && required) {
                throw missingParent(keys, missing);
            }
        } else if (parent.distribution() instanceof Distribution.Reference) {
            lock.accept(peers.targetIn(peers.access().group(), parent, 0), keys);
        } else {
            peers.route(parent, parentColumns, keys, lock);
        }
    }

    /// The keys in the parent's types, followed by the keys as they were if that differs.
    private Batch withConversions(Batch keys) {
        if (key.unconvertedColumns(step.table(), parent).equals(key.columns())) {
            return keys;
        }
        List<Expr> converted = Lists.generate(columns.size(), part -> converted(part));
        return Evaluators.projection(converted, Bindings.NONE)
                .apply(keys)
                .withColumns(keys.columns());
    }

    private Expr converted(int part) {
        return KeyConversion.of(
                new Expr.Column(part, stored.get(part).type()),
                parent.column(parentColumns.get(part)).type());
    }

    private SqlError missingParent(Batch keys, int missing) {
        int first = keys.columns().length - columns.size();
        List<Integer> order = Lists.map(key.columns(), id -> first + columns.indexOf(id));
        return key.missingParent(step.table(), parent, keys.select(order).row(missing));
    }

    private boolean needsParent(@Nullable Object[] values, boolean required) {
        long nulls = Arrays.stream(values).filter(Objects::isNull).count();
        if (required && key.matchFull() && nulls > 0 && nulls < values.length) {
            throw key.partlyNull(step.table());
        }
        return nulls == 0;
    }
}

package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.datanode.shard.ShardWrites;
import io.coppice.datanode.shard.TableVersion;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Finds and changes the rows in the way of ON CONFLICT within one shard index.
public final class ShardUpserts implements UpsertStore {
    /// @param strength the lock that DO UPDATE takes; null for DO NOTHING
    /// @param fetcher reads the columns of the table that the statement names
    private record OpenLeaf(
            LeafTables.Leaf leaf,
            RowEditor editor,
            List<IndexLayout> arbiters,
            @Nullable RowLock strength,
            RowFetcher fetcher) {}

    private final GroupAccess access;
    private final LeafTables leaves;
    private final int shardIndex;
    private final Clause clause;
    private final Map<Long, OpenLeaf> opened = new HashMap<>(2);

    /// What the last search has come to.
    private @Nullable Outcome outcome;

    public ShardUpserts(GroupAccess access, LeafTables leaves, int shardIndex, Clause clause) {
        this.access = access;
        this.leaves = leaves;
        this.shardIndex = shardIndex;
        this.clause = clause;
    }

    @Override
    public Outcome insertOrLock(Batch proposed) {
        return insertOrLock(leaves.leafFor(proposed, 0), proposed);
    }

    /// @param table the leaf in which the row belongs
    public Outcome insertOrLock(long table, Batch proposed) {
        OpenLeaf target = open(table);
        BufferedRow row = newRow(target, proposed);
        target.editor()
                .untilUnobstructed(
                        () -> {
                            GroupAccess.LockConflict conflict =
                                    search(target, target.arbiters(), row);
                            if (conflict != null || outcome != null) {
                                return conflict;
                            }
                            outcome = new Inserted(row.id());
                            return target.editor().tryToBuffer(row);
                        });
        return requireNonNull(outcome);
    }

    /// Null if no row of the leaf has the same key in one index.
    public @Nullable Outcome lock(long table, long index, Batch proposed) {
        OpenLeaf target = open(table);
        BufferedRow row = newRow(target, proposed);
        List<IndexLayout> arbiter = List.of(target.editor().layout().btree(index));
        target.editor().untilUnobstructed(() -> search(target, arbiter, row));
        return outcome;
    }

    @Override
    public void replace(RowLocation row, Batch values) {
        OpenLeaf target = open(row.table());
        RowEditor editor = target.editor();
        long[] id = {row.id()};
        editor.claim(id, 1, LockRequest.latest(requireNonNull(target.strength()), true));
        Batch stored = values.select(target.leaf().positions());
        BufferedRow next =
                editor.version(stored.withColumns(new LongVector(SqlType.INT8, id, null)), 0);
        editor.untilUnobstructed(() -> editor.tryToBuffer(next));
    }

    private static BufferedRow newRow(OpenLeaf target, Batch proposed) {
        RowEditor editor = target.editor();
        return editor.version(editor.withNewIds(proposed.select(target.leaf().positions())), 0);
    }

    private GroupAccess.@Nullable LockConflict search(
            OpenLeaf target, List<IndexLayout> arbiters, BufferedRow proposed) {
        outcome = null;
        for (IndexLayout arbiter : arbiters) {
            switch (target.editor().test(arbiter, proposed)) {
                case UniqueKeys.Free _ -> {}
                case UniqueKeys.Contested(var conflict) -> {
                    return conflict;
                }
                case UniqueKeys.Taken taken -> {
                    target.editor().noteInTheWay(arbiter, proposed, target.strength() != null);
                    return take(target, taken);
                }
            }
        }
        return null;
    }

    private GroupAccess.@Nullable LockConflict take(OpenLeaf target, UniqueKeys.Taken taken) {
        Version row = taken.by();
        if (taken.committed()
                && access.handle().repeatable()
                && row.born() > access.handle().snapshot()) {
            throw Violations.concurrentUpdate(access.handle());
        }
        RowLock strength = target.strength();
        if (strength == null) {
            outcome = new Skipped();
            return null;
        }
        // What the statement's functions and triggers have written has higher numbers, and counts
        // as its own.
        if (!taken.committed() && row.born() >= access.statement()) {
            throw SqlError.of(
                            SqlState.CARDINALITY_VIOLATION,
                            "ON CONFLICT DO UPDATE command cannot affect row a second time")
                    .hint(
                            "Ensure that no rows proposed for insertion within the same command have duplicate constrained values.");
        }
        ShardWrites own = target.editor().own();
        OpenTransaction rival = own.rivalFor(row.id(), strength);
        if (rival != null) {
            return new GroupAccess.LockConflict(rival);
        }
        own.lock(access.statement(), row.id(), strength);
        RowLocation address = new RowLocation(target.leaf().table().oid(), shardIndex, row.id());
        outcome = new Locked(address, target.fetcher().fetch(List.of(row)).copy());
        return null;
    }

    private OpenLeaf open(long table) {
        return opened.computeIfAbsent(table, _ -> open(leaves.leaf(table)));
    }

    private OpenLeaf open(LeafTables.Leaf leaf) {
        TableVersion definition = leaf.definition();
        TableLayout layout = definition.layout();
        List<Integer> assigned = clause.assigned();
        RowLock strength =
                assigned == null
                        ? null
                        : RowEditor.lockForAssigning(layout, leaves.idsIn(leaf, assigned));
        return new OpenLeaf(
                leaf,
                new RowEditor(access, definition, definition.shardAt(shardIndex), _ -> true),
                Lists.filter(layout.btrees(), index -> clause.isArbiter(access, index.index())),
                strength,
                new RowFetcher(layout.columns(leaves.idsIn(leaf, leaves.root().columnIds()))));
    }

    @Override
    public void close() {
        opened.values().forEach(target -> target.editor().close());
    }
}

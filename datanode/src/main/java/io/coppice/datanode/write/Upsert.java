package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.Table;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.rows.BufferedRow;
import io.coppice.datanode.rows.IndexLayout;
import io.coppice.datanode.rows.RowFetcher;
import io.coppice.datanode.rows.TableLayout;
import io.coppice.datanode.rows.Version;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.datanode.shard.OpenTransaction;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.plan.WriteAction.RowLock;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// INSERT … ON CONFLICT in one leaf. It acts on the live version of the row in the way, whether or
/// not the statement's snapshot has it, and so never needs to start again.
final class Upsert {
    /// DO UPDATE's expressions, ready to run.
    private record Compiled(
            RowLock strength,
            UnaryOperator<Batch> condition,
            UnaryOperator<Batch> newRow,
            Consumer<Batch> rules) {}

    /// The row in the way, now locked, with the root's columns.
    private record Existing(long id, Batch values) {}

    private final GroupAccess access;
    private final LeafTables leaves;
    private final LeafTables.Leaf leaf;
    private final RowEditor editor;
    private final List<IndexLayout> arbiters;
    private final RowFetcher fetcher;
    private final @Nullable Compiled update;
    private boolean inserted;
    private @Nullable Existing existing;

    Upsert(
            GroupAccess access,
            LeafTables leaves,
            LeafTables.Leaf leaf,
            RowEditor editor,
            WriteAction.OnConflict clause,
            Storage.Compiler compiler) {
        this.access = access;
        this.leaves = leaves;
        this.leaf = leaf;
        this.editor = editor;
        TableLayout layout = editor.layout();
        arbiters =
                layout.btrees().stream().filter(index -> isArbiter(index, clause, layout)).toList();
        fetcher = new RowFetcher(layout.columns(leaves.idsIn(leaf, leaves.root().columnIds())));
        WriteAction.DoUpdate action = clause.update();
        update =
                action == null
                        ? null
                        : new Compiled(
                                RowEditor.lockForAssigning(
                                        layout, leaves.idsIn(leaf, action.assigned())),
                                compiler.compile(List.of(action.condition())),
                                compiler.compile(action.newRow()),
                                Violations.checker(action.rules(), compiler));
    }

    private long oidInRoot(Table table, Index index) {
        if (table.oid() == leaves.root().oid() || index.parent() == null) {
            return index.oid();
        }
        Table parent = access.definition(requireNonNull(table.parent())).table();
        return oidInRoot(parent, parent.index(index.parent()));
    }

    /// Returns the row that was stored, if any. Both have the root's columns, then those that pass through.
    Optional<Batch> apply(Batch proposed) {
        BufferedRow version =
                editor.version(editor.withNewIds(proposed.select(leaf.positions())), 0);
        editor.untilUnobstructed(() -> insertOrLock(version));
        if (inserted || existing == null || update == null) {
            return inserted ? Optional.of(proposed) : Optional.empty();
        }
        Batch both = existing.values().withColumns(proposed.columns());
        if (!(update.condition().apply(both).column(0).get(0) instanceof Boolean wanted
                && wanted)) {
            return Optional.empty();
        }
        Batch newRow = update.newRow().apply(both);
        update.rules().accept(newRow);
        leaves.requireWithinBounds(newRow);
        long[] id = {existing.id()};
        editor.claim(id, 1, LockRequest.latest(update.strength(), true));
        BufferedRow next =
                editor.version(
                        newRow.select(leaf.positions())
                                .withColumns(new LongVector(SqlType.INT8, id, null)),
                        0);
        editor.untilUnobstructed(() -> editor.tryToBuffer(next));
        return Optional.of(
                newRow.withColumns(
                        Arrays.copyOfRange(
                                proposed.columns(),
                                newRow.columns().length,
                                proposed.columns().length)));
    }

    /// The row that the last [#apply] has updated, as it was; null if it inserted one.
    @Nullable Batch oldRow() {
        return existing == null ? null : existing.values().copy();
    }

    private GroupAccess.@Nullable LockConflict insertOrLock(BufferedRow version) {
        inserted = false;
        existing = null;
        for (IndexLayout arbiter : arbiters) {
            switch (editor.test(arbiter, version)) {
                case UniqueKeys.Free _ -> {}
                case UniqueKeys.Contested(var conflict) -> {
                    return conflict;
                }
                case UniqueKeys.Taken taken -> {
                    return lock(taken);
                }
            }
        }
        inserted = true;
        return editor.tryToBuffer(version);
    }

    private GroupAccess.@Nullable LockConflict lock(UniqueKeys.Taken taken) {
        Version row = taken.by();
        if (taken.committed()
                && access.handle().repeatable()
                && row.born() > access.handle().snapshot()) {
            throw Violations.concurrentUpdate(access.handle());
        }
        if (update == null) {
            return null;
        }
        if (!taken.committed() && row.born() == access.statement()) {
            throw SqlError.of(
                            SqlState.CARDINALITY_VIOLATION,
                            "ON CONFLICT DO UPDATE command cannot affect row a second time")
                    .hint(
                            "Ensure that no rows proposed for insertion within the same command have duplicate constrained values.");
        }
        OpenTransaction rival = editor.own().rivalFor(row.id(), update.strength());
        if (rival != null) {
            return new GroupAccess.LockConflict(rival);
        }
        editor.own().lock(access.statement(), row.id(), update.strength());
        existing = new Existing(row.id(), fetcher.fetch(List.of(row)));
        return null;
    }

    private boolean isArbiter(
            IndexLayout index, WriteAction.OnConflict clause, TableLayout layout) {
        return index.index().isUnique()
                && (clause.arbiters().isEmpty()
                        || clause.arbiters().contains(oidInRoot(layout.table(), index.index())));
    }
}

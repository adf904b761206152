package io.coppice.datanode.write;

import static java.util.Objects.requireNonNull;

import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// INSERT … ON CONFLICT, row by row.
final class Upsert implements ShardWriter {
    /// DO UPDATE's expressions, ready to run.
    private record Compiled(
            UnaryOperator<Batch> condition, UnaryOperator<Batch> newRow, Consumer<Batch> rules) {}

    private final LeafTables leaves;
    private final UpsertStore store;
    private final @Nullable Compiled update;
    private final boolean describesRows;
    private final Consumer<Batch> affected;

    Upsert(
            LeafTables leaves,
            UpsertStore store,
            WriteAction.Insert insert,
            Storage.Compiler compiler,
            Consumer<Batch> affected) {
        this.leaves = leaves;
        this.store = store;
        this.affected = affected;
        describesRows = Lists.any(insert.outputs(), column -> column < 0);
        WriteAction.DoUpdate action = requireNonNull(insert.onConflict()).update();
        update = action == null ? null : compile(action, compiler);
    }

    private static Compiled compile(WriteAction.DoUpdate action, Storage.Compiler compiler) {
        return new Compiled(
                compiler.compile(List.of(action.condition())),
                compiler.compile(action.newRow()),
                Violations.checker(action.rules(), compiler));
    }

    @Override
    public boolean accept(Batch rows) {
        leaves.requireWithinBounds(rows);
        BatchBuilder stored = new BatchBuilder(rows.types());
        List<@Nullable Batch> oldRows = new ArrayList<>();
        BatchBuffer single = new BatchBuffer();
        for (int row = 0; row < rows.size(); row++) {
            Batch proposed = single.gather(rows, new int[] {row}, 1);
            switch (store.insertOrLock(proposed)) {
                case UpsertStore.Inserted _ -> {
                    stored.append(proposed);
                    oldRows.add(null);
                }
                case UpsertStore.Locked existing -> {
                    Batch updated = update(existing, proposed);
                    if (updated != null) {
                        stored.append(updated);
                        oldRows.add(existing.values());
                    }
                }
                case UpsertStore.Skipped _ -> {}
            }
        }
        affected.accept(describesRows ? described(stored.build(), oldRows) : stored.build());
        return true;
    }

    /// Returns the new row, then the columns that pass through; or null if the condition keeps the old.
    private @Nullable Batch update(UpsertStore.Locked existing, Batch proposed) {
        Compiled action = requireNonNull(update);
        Batch both = existing.values().withColumns(proposed.columns());
        if (!Boolean.TRUE.equals(action.condition().apply(both).column(0).get(0))) {
            return null;
        }
        Batch newRow = action.newRow().apply(both);
        action.rules().accept(newRow);
        leaves.requireWithinBounds(newRow);
        store.replace(existing.row(), newRow);
        Vector[] given = proposed.columns();
        return newRow.withColumns(Arrays.copyOfRange(given, newRow.columns().length, given.length));
    }

    /// Adds all the columns that [WriteAction] offers for an insert, the last of them first.
    private Batch described(Batch stored, List<@Nullable Batch> oldRows) {
        int width = leaves.root().columns().size();
        List<SqlType> oldTypes = stored.types().subList(0, width).reversed();
        BatchBuilder added =
                new BatchBuilder(Lists.concat(oldTypes, List.of(SqlType.BOOL, SqlType.OID)));
        for (int row = 0; row < stored.size(); row++) {
            Batch old = oldRows.get(row);
            for (int column = 0; column < width; column++) {
                added.column(width - 1 - column)
                        .append(old == null ? null : old.column(column).get(0));
            }
            added.column(width).append(old != null);
            added.column(width + 1).append(leaves.leafFor(stored, row));
            added.endRow();
        }
        return stored.withColumns(added.build().columns());
    }

    /// Each row has been stored as it came.
    @Override
    public void finish() {}

    @Override
    public void close() {
        store.close();
    }
}

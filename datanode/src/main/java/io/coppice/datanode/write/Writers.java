package io.coppice.datanode.write;

import io.coppice.cluster.task.LockStoredRows;
import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/// Starts the writer for an action.
public final class Writers {
    private Writers() {}

    public static ShardWriter start(
            GroupAccess access,
            int shardIndex,
            WriteAction action,
            Storage.Compiler compiler,
            BatchSink output) {
        LeafTables leaves =
                new LeafTables(
                        access,
                        access.definition(
                                action.table(), !(action instanceof WriteAction.LockRows)));
        Consumer<Batch> affected = reporting(action, output);
        ShardWriter writer =
                switch (action) {
                    case WriteAction.Insert insert when insert.onConflict() != null -> {
                        UpsertStore.Clause clause =
                                UpsertStore.Clause.of(insert.table().id(), insert.onConflict());
                        UpsertStore store = new ShardUpserts(access, leaves, shardIndex, clause);
                        yield new Upsert(leaves, store, insert, compiler, affected);
                    }
                    case WriteAction.Insert insert ->
                            new Inserter(access, leaves, shardIndex, insert, affected);
                    case WriteAction.Update update ->
                            RowUpdater.updating(access, leaves, shardIndex, update, affected);
                    case WriteAction.Delete delete ->
                            RowUpdater.deleting(access, leaves, shardIndex, delete, affected);
                    case WriteAction.LockRows lock ->
                            RowUpdater.locking(
                                    access,
                                    leaves,
                                    shardIndex,
                                    lock,
                                    limitOf(lock, compiler),
                                    affected);
                };
        return PartitionGuard.around(writer, leaves.root(), action);
    }

    /// Starts an insert whose ON CONFLICT acts on the rows of `store`.
    public static ShardWriter upsert(
            LeafTables leaves,
            UpsertStore store,
            WriteAction.Insert insert,
            Storage.Compiler compiler,
            BatchSink output) {
        ShardWriter writer = new Upsert(leaves, store, insert, compiler, reporting(insert, output));
        return PartitionGuard.around(writer, leaves.root(), insert);
    }

    private static Consumer<Batch> reporting(WriteAction action, BatchSink output) {
        return rows -> {
            if (rows.size() > 0) {
                output.accept(rows.select(outputsIn(rows, action)));
            }
        };
    }

    /// The columns that the store adds stand last, in reverse.
    private static List<Integer> outputsIn(Batch rows, WriteAction action) {
        return Lists.map(
                action.outputs(), column -> column < 0 ? rows.columns().length + column : column);
    }

    public static LockStoredRows.Locked lock(GroupAccess access, LockStoredRows request) {
        List<Integer> locked = new ArrayList<>();
        BatchSink output =
                rows -> {
                    long[] places = ((LongVector) rows.column(0)).values();
                    Arrays.stream(places, 0, rows.size()).forEach(place -> locked.add((int) place));
                    return true;
                };
        Storage.Compiler compiler = values -> Evaluators.projection(values, Bindings.NONE);
        long[] places = LongStream.range(0, request.rows().size()).toArray();
        try (ShardWriter writer =
                start(access, request.shardIndex(), request.action(), compiler, output)) {
            writer.accept(request.rows().withColumns(new LongVector(SqlType.INT8, places, null)));
            writer.finish();
        }
        return new LockStoredRows.Locked(locked);
    }

    private static long limitOf(WriteAction.LockRows lock, Storage.Compiler compiler) {
        return lock.limit() != null
                        && compiler.compile(List.of(lock.limit()))
                                        .apply(new Batch(1))
                                        .column(0)
                                        .get(0)
                                instanceof Long limit
                ? limit
                : Long.MAX_VALUE;
    }
}

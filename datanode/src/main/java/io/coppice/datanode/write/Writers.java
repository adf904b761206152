package io.coppice.datanode.write;

import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.shard.GroupAccess;
import io.coppice.engine.plan.WriteAction;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.List;
import java.util.function.Consumer;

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
        Consumer<Batch> affected =
                rows -> {
                    if (rows.size() > 0) {
                        output.accept(rows.select(action.outputs()));
                    }
                };
        return switch (action) {
            case WriteAction.Insert insert ->
                    new Inserter(
                            access, leaves, shardIndex, insert.onConflict(), compiler, affected);
            case WriteAction.Update update ->
                    RowUpdater.updating(access, leaves, shardIndex, update, affected);
            case WriteAction.Delete delete ->
                    RowUpdater.deleting(access, leaves, shardIndex, delete, affected);
            case WriteAction.LockRows lock ->
                    RowUpdater.locking(
                            access, leaves, shardIndex, lock, limitOf(lock, compiler), affected);
        };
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

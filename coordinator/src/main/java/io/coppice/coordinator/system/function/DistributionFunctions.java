package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.coordinator.ddl.DdlRunner;
import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import java.util.function.Consumer;

/// Functions that decide where a table's rows live.
public final class DistributionFunctions {
    private DistributionFunctions() {}

    @SqlFunction(
            value =
                    "create_distributed_table(table_name regclass, distribution_column text, distribution_type text = hash, colocate_with text = default, shard_count int4 = -1, hash_function text = default) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes distribute(
            CallSite site,
            long table,
            String column,
            String type,
            String colocateWith,
            long shardCount,
            String hashFunction) {
        if (!type.equals("hash")) {
            throw SqlError.unsupported("distribution type \"%s\"", type)
                    .hint("Distribute by hash, and use PARTITION BY for ranges.");
        }
        return change(
                site,
                table,
                ddl ->
                        ddl.distribute(
                                table,
                                column,
                                colocateWith,
                                shardCount == -1 ? null : (int) shardCount,
                                hashFunction));
    }

    @SqlFunction(
            value = "create_reference_table(table_name regclass) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes makeReference(CallSite site, long table) {
        return change(site, table, ddl -> ddl.makeReference(table));
    }

    @SqlFunction(
            value = "undistribute_table(table_name regclass) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes undistribute(CallSite site, long table) {
        return change(site, table, ddl -> ddl.undistribute(table));
    }

    @SqlFunction(
            value = "alter_distributed_table(table_name regclass, shard_count int4) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes reshard(CallSite site, long table, long shardCount) {
        return change(site, table, ddl -> ddl.reshard(table, (int) shardCount));
    }

    @SqlFunction(
            value =
                    "get_shard_id_for_distribution_column(table_name regclass, distribution_value any) int8",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static long shardId(CallSite site, long table, Object value) {
        SessionView view = SessionView.of(site);
        return view.ddl()
                .shardIdOf(view.names().relation(table).oid(), site.argumentType(1), value);
    }

    private static Bytes change(CallSite site, long table, Consumer<DdlRunner> change) {
        SessionView view = SessionView.of(site);
        view.requireWritable("ALTER TABLE");
        view.names().relation(table);
        return view.nest(
                inner -> {
                    change.accept(inner.ddl());
                    return Bytes.EMPTY;
                });
    }
}

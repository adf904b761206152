package io.coppice.coordinator.system.function;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.cluster.client.TopologyChange;
import io.coppice.coordinator.manage.ClusterAdmin;
import io.coppice.coordinator.manage.KeyVerifier;
import io.coppice.coordinator.system.SessionView;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import java.util.List;
import java.util.function.BiConsumer;

/// Functions that change where the cluster keeps its data. Each commits as it goes, so none runs
/// inside a transaction block.
public final class ClusterFunctions {
    private ClusterFunctions() {}

    @SqlFunction(
            value = "rebalance_table_shards() void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes rebalance(CallSite site) {
        return manage(site, "rebalance_table_shards", ClusterAdmin::rebalance);
    }

    @SqlFunction(
            value = "move_shard(shard_id int8, to_group int4) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes moveShard(CallSite site, long shard, long group) {
        return manage(
                site,
                "move_shard",
                (manager, cancellation) -> manager.moveShard(shard, (int) group, cancellation));
    }

    @SqlFunction(
            value = "drain_node(node_id int4) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes drainNode(CallSite site, long node) {
        return settle(site, "drain_node", new TopologyChange.Drain((int) node));
    }

    @SqlFunction(
            value = "remove_node(node_id int4) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes removeNode(CallSite site, long node) {
        SessionView.of(site).rights().requireSuperuser("change the cluster");
        if (node == SessionView.of(site).cluster().client().node()) {
            throw SqlError.of(
                            SqlState.OBJECT_IN_USE,
                            "node %d is the coordinator of this session",
                            node)
                    .hint("Connect to another coordinator.");
        }
        return manage(
                site,
                "remove_node",
                (manager, cancellation) -> manager.remove((int) node, cancellation));
    }

    @SqlFunction(
            value = "set_replicas(replicas int4) void",
            volatility = VOLATILE,
            coordinatorOnly = true)
    public static Bytes setReplicas(CallSite site, long replicas) {
        return settle(site, "set_replicas", new TopologyChange.SetReplicas((int) replicas));
    }

    @SqlFunction(value = "verify_segments() text", volatility = VOLATILE, coordinatorOnly = true)
    public static Bytes verifySegments(CallSite site) {
        SessionView view = SessionView.of(site);
        view.rights().requireSuperuser("verify segments");
        List<String> damage =
                Lists.concat(
                        view.manager().verifySegments(),
                        new KeyVerifier(view.scope(), view.cluster().transport()).verify());
        return Bytes.of(damage.isEmpty() ? "ok" : String.join("\n", damage));
    }

    private static Bytes settle(CallSite site, String function, TopologyChange change) {
        return manage(
                site, function, (manager, cancellation) -> manager.settle(change, cancellation));
    }

    private static Bytes manage(
            CallSite site, String function, BiConsumer<ClusterAdmin, Cancellation> work) {
        SessionView view = SessionView.of(site);
        view.rights().requireSuperuser("change the cluster");
        view.requireWritable(function + "()");
        view.refuseBlock(function + "()");
        work.accept(view.manager(), view.scope().cancellation());
        return Bytes.EMPTY;
    }
}

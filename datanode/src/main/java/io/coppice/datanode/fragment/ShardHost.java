package io.coppice.datanode.fragment;

import io.coppice.datanode.access.ShardWriter;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.scan.RollupScan;
import io.coppice.datanode.scan.ShardScan;
import io.coppice.engine.exec.RowConsumer;
import io.coppice.engine.exec.RowOperators;
import io.coppice.engine.exec.Task;
import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.NonEmptySink;

/// Gives one task its shard to read and write.
record ShardHost(Storage storage, Storage.Site site) implements TaskHost {
    @Override
    public boolean produce(PlanNode node, RowConsumer demand, Task task) {
        boolean wantsMore = run(node, demand, task);
        storage.checkReads(site);
        return wantsMore;
    }

    private boolean run(PlanNode node, RowConsumer demand, Task task) {
        return switch (node) {
            case PlanNode.Scan scan -> ShardScan.produce(scan, storage, site, demand, task);
            case PlanNode.Rollup rollup -> RollupScan.produce(rollup, storage, site, demand, task);
            case PlanNode.Write write -> write(write, demand.sink(0), task);
            case PlanNode.SkipLocked skip ->
                    RowOperators.choose(
                            skip.input(), () -> storage.unlocked(site, skip.lock()), demand, task);
            default -> throw new IllegalArgumentException("a datanode cannot run " + node);
        };
    }

    private boolean write(PlanNode.Write node, BatchSink sink, Task task) {
        NonEmptySink output = new NonEmptySink(sink);
        Storage.Compiler compiler =
                expressions -> Evaluators.projection(expressions, task.bindings());
        try (ShardWriter writer = storage.write(site, node.action(), compiler, output)) {
            task.produce(node.input(), RowConsumer.serial(writer));
            writer.finish();
        }
        return output.wantsMore();
    }
}

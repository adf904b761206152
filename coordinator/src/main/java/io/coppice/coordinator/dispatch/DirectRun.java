package io.coppice.coordinator.dispatch;

import io.coppice.cluster.task.BorrowShard;
import io.coppice.coordinator.txn.SoleTask;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.exec.QueryContext;
import io.coppice.engine.exec.Task;
import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.NonEmptySink;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// Runs a plan whose one task lies in this JVM and gives the result as it is. It needs no exchange.
final class DirectRun implements TaskHost.Inputs {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final Transport transport;
    private final SpillFolder spillFolder;

    DirectRun(Transport transport, SpillFolder spillFolder) {
        this.transport = transport;
        this.spillFolder = spillFolder;
    }

    /// EXPLAIN ANALYZE shows the coordinator's task too.
    boolean suits(Schedule schedule, SoleTask sole) {
        return !schedule.timed()
                && sole.join() == null
                && schedule.fragments().getLast().root() instanceof PlanNode.Receive
                && !Lists.any(
                        schedule.fragments().getFirst().nodes(), PlanNode.Shuffle.class::isInstance)
                && transport.isDirect(sole.leader());
    }

    /// @param statement a failure does not cancel it, since it may start again
    QueryProfile.FragmentProfile run(
            Schedule schedule, SoleTask sole, Cancellation statement, BatchSink sink) {
        Cancellation own = new Cancellation();
        try (var _ = statement.subscribe(own::cancel);
                QueryContext query = schedule.newContext(own, spillFolder)) {
            List<QueryProfile.TaskProfile> tasks = new ArrayList<>(1);
            Parallel.run(1, _ -> tasks.add(run(schedule, sole, query, sink)), own);
            return new QueryProfile.FragmentProfile(tasks, 1);
        }
    }

    private QueryProfile.TaskProfile run(
            Schedule schedule, SoleTask sole, QueryContext query, BatchSink sink) {
        Fragment fragment = schedule.fragments().getFirst();
        Schedule.Slot slot = schedule.slots().getFirst();
        TaskHost shard =
                transport.call(
                        sole.leader(), new BorrowShard(sole.handle(), slot, query.cancellation()));
        Task task = new Task(fragment, query, shard, this, CORES);
        task.run(fragment.writes() ? 1 : CORES, ScanHints.NONE, task.paced(new NonEmptySink(sink)));
        query.cancellation().check();
        return task.profile(slot.shardIndex(), slot.group());
    }

    @Override
    public boolean receive(PlanNode.Receive node, ScanHints hints, BatchSink sink) {
        throw alone();
    }

    @Override
    public void decline(PlanNode.Receive node) {
        throw alone();
    }

    @Override
    public boolean isBroadcast(PlanNode.Receive node) {
        throw alone();
    }

    @Override
    public TaskHost.Share shuffle(PlanNode.Shuffle node, Consumer<BatchSink> rows) {
        throw alone();
    }

    private static IllegalStateException alone() {
        return new IllegalStateException("no other task sends rows to this one");
    }
}

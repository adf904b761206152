package io.coppice.transport.exchange;

import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.vector.BatchSink;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One task's ends of the flows that it reads.
final class TaskInputs implements TaskHost.Inputs {
    private final QueryRun run;
    private final Schedule.Slot reader;
    private final List<PlanNode.Receive> nodes;

    /// The fragments whose senders have had this task's runtime filter.
    private final Set<Integer> told = new HashSet<>();

    private long shuffles;

    TaskInputs(QueryRun run, Schedule.Slot reader, Fragment fragment) {
        this.run = run;
        this.reader = reader;
        nodes = fragment.outline().receives();
    }

    @Override
    public boolean receive(PlanNode.Receive node, ScanHints hints, BatchSink sink) {
        tellSenders(node, () -> RuntimeFilter.of(hints));
        return inboxOf(node).read(sink);
    }

    @Override
    public void decline(PlanNode.Receive node) {
        tellSenders(node, () -> null);
        inboxOf(node).decline();
    }

    @Override
    public boolean isBroadcast(PlanNode.Receive node) {
        return run.flowOf(node.fragmentId()).source().routing() instanceof Routing.Broadcast;
    }

    @Override
    public TaskHost.Share shuffle(PlanNode.Shuffle node, Consumer<BatchSink> rows) {
        return run.shuffles().take(reader, shuffles++, node, rows);
    }

    /// For a task that has succeeded: no sender may be left waiting for it.
    void declineUnread() {
        nodes.forEach(this::decline);
    }

    void close() {
        nodes.forEach(node -> inboxOf(node).readerEnded());
    }

    private void tellSenders(PlanNode.Receive node, Supplier<@Nullable RuntimeFilter> filter) {
        if (run.flowOf(node.fragmentId()).takesFilters() && told.add(node.fragmentId())) {
            run.sendFilter(node.fragmentId(), filter.get());
        }
    }

    private Inbox inboxOf(PlanNode.Receive node) {
        return run.inboxOf(node.fragmentId(), reader);
    }
}

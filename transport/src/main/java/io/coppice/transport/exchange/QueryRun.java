package io.coppice.transport.exchange;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.QueryContext;
import io.coppice.engine.exec.Task;
import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The part of a running query that one host holds: what its tasks share, and their inboxes.
///
/// All nodes that the coordinator calls directly share its run. A task that fails never tells its
/// readers that it has ended, so they cannot take part of its rows for all.
public final class QueryRun implements AutoCloseable {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final int REPLY_ROWS = 256;

    private final Schedule schedule;
    private final Transport transport;
    private final QueryContext query;
    private final Map<Integer, Flow> flows = new HashMap<>();

    /// By fragment, then by partition.
    private final Map<Integer, Map<Integer, Inbox>> inboxes = new HashMap<>();

    private final Map<Integer, RuntimeFilterCollector> filterCollectors = new HashMap<>();
    private final Shuffles shuffles;
    private volatile boolean stopped;

    QueryRun(Schedule schedule, Transport transport, SpillFolder spillFolder) {
        this.schedule = schedule;
        this.transport = transport;
        query = schedule.newContext(new Cancellation(), spillFolder);
        shuffles = new Shuffles(schedule, transport, query);
        for (Fragment source : schedule.fragments().subList(0, schedule.fragments().size() - 1)) {
            Flow flow = Flow.of(source, schedule);
            flows.put(source.id(), flow);
            inboxes.put(source.id(), inboxesOf(flow));
            if (flow.takesFilters()) {
                filterCollectors.put(
                        source.id(), new RuntimeFilterCollector(flow.readers().size()));
            }
        }
    }

    public Schedule schedule() {
        return schedule;
    }

    public Cancellation cancellation() {
        return query.cancellation();
    }

    /// Has a fragment's tasks run by their one reader, on its thread, if that loses no time. Call it
    /// before any task starts.
    ///
    /// @param senders those of its tasks that are here
    /// @param threads for those that are left when they prove to be long
    public boolean tryInline(int fragment, List<Runnable> senders, Executor threads) {
        Flow flow = flowOf(fragment);
        boolean possible =
                flow.senders() == senders.size()
                        && flow.goesToOneReader()
                        && isHere(flow.readers().getFirst())
                        && (senders.size() == 1
                                ? flows.size() == 1 || isShortWithItsInputs(flow.source())
                                : isShort(flow.source()));
        if (possible) {
            inboxes.put(fragment, Map.of(0, new InlineInbox(senders, threads, cancellation())));
        }
        return possible;
    }

    /// Runs a task, and sends its rows to the tasks that read them.
    public QueryProfile.TaskProfile run(Schedule.Slot slot, TaskHost host) {
        Flow flow = flowOf(slot.fragment());
        if (inboxesOf(slot.fragment()).get(0) instanceof InlineInbox inline && inline.isInline()) {
            return run(slot, host, inline::offer, () -> {});
        }
        Outbox outbox =
                new Outbox(
                        flow,
                        slot,
                        (to, batches, last) -> send(to, slot.fragment(), batches, last));
        return run(slot, host, outbox, outbox::finish);
    }

    /// Whether some tasks should leave their last rows to the reply that says they have ended. Those
    /// that read by index mostly have few, and are then one request and one reply.
    public boolean repliesWithRows(List<Schedule.Slot> tasks) {
        Schedule.Slot first = tasks.getFirst();
        Flow flow = flowOf(first.fragment());
        return !flow.retained()
                && flow.source().routing() instanceof Routing.Gather
                && flow.hosts().equals(List.of(schedule.coordinator()))
                && !Lists.any(tasks, task -> task.fragment() != first.fragment())
                && isShort(flow.source());
    }

    /// Whether its tasks are likely to be short, and wait for no other task.
    private static boolean isShort(Fragment fragment) {
        return !Lists.any(
                fragment.nodes(), node -> node instanceof PlanNode.Receive || mayRunLong(node));
    }

    private boolean isShortWithItsInputs(Fragment fragment) {
        return !Lists.any(
                fragment.nodes(),
                node ->
                        node instanceof PlanNode.Receive input
                                ? !isShortWithItsInputs(schedule.fragment(input.fragmentId()))
                                : mayRunLong(node));
    }

    private static boolean mayRunLong(PlanNode node) {
        return switch (node) {
            case PlanNode.Scan scan -> scan.index() == null && scan.inverted() == null;
            case PlanNode.SessionRows _, PlanNode.Unnest _, PlanNode.Recursion _ -> true;
            default -> false;
        };
    }

    /// Runs a task for which [#repliesWithRows] holds.
    public QueryProfile.TaskProfile run(
            Schedule.Slot slot, TaskHost host, Consumer<Batch> lastRows) {
        Outbox.BatchSender sender =
                (to, batches, last) -> {
                    if (last) {
                        batches.forEach(batch -> lastRows.accept(batch.rows()));
                    }
                    return last || send(to, slot.fragment(), batches, false);
                };
        Outbox outbox = new Outbox(flowOf(slot.fragment()), slot, REPLY_ROWS, sender);
        return run(slot, host, outbox, outbox::finish);
    }

    /// Takes the rows that have come with a reply, and ends their tasks' part in the flow. It never waits.
    public void takeLastRows(List<Schedule.Slot> tasks, List<Batch> rows) {
        Inbox inbox = requireNonNull(inboxesOf(tasks.getFirst().fragment()).get(0));
        ((StreamingInbox) inbox).end(tasks.size(), rows);
    }

    /// Runs the task that gives the query's result.
    public QueryProfile.TaskProfile runResult(Schedule.Slot slot, TaskHost host, BatchSink sink) {
        return run(slot, host, sink, () -> {});
    }

    /// Ends the tasks without an error, because the result is complete without them.
    public void stop() {
        stopped = true;
        cancellation().cancel(SqlError.of(SqlState.QUERY_CANCELED, "the result is complete"));
    }

    /// Whether other tasks send anything to this one, so that its host must know of the query first.
    public boolean listens(Schedule.Slot task) {
        return flowOf(task.fragment()).takesFilters()
                || Shuffles.occurIn(schedule.fragment(task.fragment()))
                || !schedule.fragment(task.fragment()).outline().receives().isEmpty();
    }

    /// How many nodes are sent a fragment's rows.
    public int destinationNodes(int fragment) {
        Flow flow = flows.get(fragment);
        List<Schedule.Slot> readers = flow == null ? List.of() : flow.readers();
        return readers.size() <= 1
                ? readers.size()
                : new HashSet<>(Lists.map(readers, Schedule.Slot::node)).size();
    }

    @Override
    public void close() {
        query.close();
    }

    private boolean send(
            Address host, int fragment, List<Exchange.PartitionBatch> batches, boolean last) {
        return host.equals(transport.address())
                ? deliver(fragment, batches, last)
                : transport.call(
                        host, new Exchange.Deliver(schedule.id(), fragment, batches, last));
    }

    void sendFilter(int fragment, @Nullable RuntimeFilter filter) {
        for (Address host :
                schedule.slotsOf(fragment).stream().map(Schedule.Slot::host).distinct().toList()) {
            transport.call(host, new Exchange.FilterFor(schedule.id(), fragment, filter));
        }
    }

    void takeFilter(int fragment, @Nullable RuntimeFilter filter) {
        requireNonNull(filterCollectors.get(fragment)).add(filter);
    }

    boolean deliver(int fragment, List<Exchange.PartitionBatch> batches, boolean last) {
        return Inbox.deliver(inboxesOf(fragment), batches, last);
    }

    Shuffles shuffles() {
        return shuffles;
    }

    private QueryProfile.TaskProfile run(
            Schedule.Slot slot, TaskHost host, BatchSink output, Runnable finish) {
        Fragment fragment = schedule.fragment(slot.fragment());
        int siblings = Lists.filter(schedule.slotsOf(slot.fragment()), this::isHere).size();
        int drivers = Math.ceilDiv(CORES, siblings);
        TaskInputs inputs = new TaskInputs(this, slot, fragment);
        Task task = new Task(fragment, query, host, inputs, drivers);
        try {
            RuntimeFilterCollector filters = filterCollectors.get(slot.fragment());
            ScanHints hints = filters == null ? ScanHints.NONE : filters.await(cancellation());
            // Rows on their way into a table keep their order, since pruning depends on it.
            task.run(schedule.writes() ? 1 : drivers, hints, output);
            inputs.declineUnread();
            finish.run();
        } catch (SqlError error) {
            if (!stopped) {
                throw error;
            }
        } finally {
            inputs.close();
        }
        return task.profile(slot.shardIndex(), slot.group());
    }

    private Map<Integer, Inbox> inboxesOf(Flow flow) {
        Map<Integer, Integer> readers = new HashMap<>();
        for (Schedule.Slot reader : flow.readers()) {
            if (isHere(reader)) {
                readers.merge(flow.partitionOf(reader), 1, Integer::sum);
            }
        }
        Map<Integer, Inbox> partitions = new HashMap<>();
        readers.forEach(
                (partition, count) ->
                        partitions.put(
                                partition,
                                flow.retained()
                                        ? new RetainingInbox(flow.senders(), count, query)
                                        : new StreamingInbox(flow.senders(), cancellation())));
        return partitions;
    }

    private Map<Integer, Inbox> inboxesOf(int fragment) {
        return requireNonNull(inboxes.get(fragment));
    }

    Inbox inboxOf(int fragment, Schedule.Slot reader) {
        return requireNonNull(inboxesOf(fragment).get(flowOf(fragment).partitionOf(reader)));
    }

    Flow flowOf(int fragment) {
        return requireNonNull(flows.get(fragment));
    }

    private boolean isHere(Schedule.Slot slot) {
        return slot.host().equals(transport.address());
    }
}

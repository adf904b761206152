package io.coppice.engine.exec;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.SetExpander;
import io.coppice.engine.function.TriggerCalls;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.SortKey;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.prune.TopKBoundary;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchSink;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One run of a fragment on one shard.
///
/// Rows are pushed. To produce a node is to wrap the demand on it in its operator and produce its
/// input with that, so a pipeline is a chain of calls from a scan up to the next node that must see
/// all its input. That node goes on when the call returns. Waiting is plain blocking.
public final class Task {

    private final Fragment fragment;
    private final QueryContext query;
    private final TaskHost host;
    private final TaskHost.Inputs inputs;
    private final int drivers;
    private final List<PlanNode> nodes;
    private final List<NodeCounters> counters;
    private final Map<Integer, Spool> workTables = new HashMap<>();
    private final IdentityHashMap<PlanNode.Shuffle, TaskHost.Share> shuffled =
            new IdentityHashMap<>();
    private final long startNanos = System.nanoTime();
    private final TimeSlice slice = new TimeSlice(startNanos);

    /// One is enough: lookups take turns, and each has ended before its rows go on.
    private @Nullable Batch outerKeys;

    private long sentBytes;

    /// @param drivers how many threads a pipeline may use
    public Task(
            Fragment fragment,
            QueryContext query,
            TaskHost host,
            TaskHost.Inputs inputs,
            int drivers) {
        this.fragment = fragment;
        this.query = query;
        this.host = host;
        this.inputs = inputs;
        this.drivers = drivers;
        nodes = fragment.nodes();
        counters = Lists.map(nodes, _ -> new NodeCounters());
    }

    /// Pushes the fragment's rows, one batch at a time.
    ///
    /// @param pushers how many threads may take turns at it; with one, the rows keep their order
    public void run(int pushers, ScanHints hints, BatchSink output) {
        BatchSink counted =
                batch -> {
                    sentBytes += query.timed() ? batch.dataBytes() : batch.estimatedDataBytes();
                    return output.accept(batch);
                };
        produce(fragment.root(), RowConsumer.locked(pushers, counted).withHints(hints));
    }

    /// Pushes all of a node's rows, in batches that are never empty.
    ///
    /// @return false if the demand wanted no more
    public boolean produce(PlanNode node, RowConsumer consumer) {
        if (!query.timed() && !isAlwaysCounted(node)) {
            return dispatch(node, consumer);
        }
        NodeCounters counted = counters(node);
        try {
            return dispatch(
                    node,
                    consumer.watched(
                            sink ->
                                    batch -> {
                                        counted.addRows(batch.size(), timeIfWanted());
                                        return sink.accept(batch);
                                    }));
        } finally {
            counted.endLoop(timeIfWanted());
        }
    }

    /// The statistics of tables need these. A scan without an index keeps counts of its own.
    private static boolean isAlwaysCounted(PlanNode node) {
        return node instanceof PlanNode.Write
                || (node instanceof PlanNode.Scan scan && scan.index() != null);
    }

    private long timeIfWanted() {
        return query.timed() ? elapsedNanos() : 0;
    }

    /// Call between pieces of work: throws if the query is cancelled, and keeps short queries from
    /// waiting behind this one.
    public void checkpoint() {
        query.cancellation().check();
        slice.giveWayIfDue();
    }

    public QueryContext query() {
        return query;
    }

    public Bindings bindings() {
        return query.bindings();
    }

    public NodeCounters counters(PlanNode node) {
        return counters.get(numberOf(node));
    }

    /// The node whose only input is this one, with at most projections and filters between; if there is one.
    public @Nullable PlanNode readerOf(PlanNode node) {
        int number = numberOf(node) - 1;
        while (number >= 0
                && (nodes.get(number) instanceof PlanNode.Project
                        || nodes.get(number) instanceof PlanNode.Filter)) {
            number--;
        }
        return number >= 0 && nodes.get(number) instanceof PlanNode.Unary reader ? reader : null;
    }

    public List<QueryProfile.NodeProfile> profile() {
        return Lists.map(counters, NodeCounters::profile);
    }

    public QueryProfile.TaskProfile profile(int shardIndex, int group) {
        return new QueryProfile.TaskProfile(
                shardIndex, group, profile(), sentBytes, elapsedNanos());
    }

    public long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    /// The boundary of a top-N over a node's rows, which all tasks of this fragment here share.
    public TopKBoundary boundary(PlanNode node, SortKey key) {
        Supplier<TopKBoundary> fresh = () -> new TopKBoundary(node.types().get(key.column()), key);
        return isRepeating() ? fresh.get() : shared(node, TopKBoundary.class, fresh);
    }

    /// The keys that a lookup join is asking its inner side for; null if it wants all rows.
    public @Nullable Batch outerKeys() {
        return outerKeys;
    }

    void setOuterKeys(@Nullable Batch keys) {
        outerKeys = keys;
    }

    /// Whether a node's rows go straight to tasks in this JVM that share them out by key, so that sending one costs little.
    @SuppressWarnings("ReferenceEquality") // Equal nodes in two places are two nodes.
    boolean repartitionsInProcess(PlanNode node) {
        return node == fragment.root()
                && fragment.routing() instanceof Routing.Repartition
                && query.inOneProcess();
    }

    int drivers() {
        return drivers;
    }

    void onEachDriver(Runnable job) {
        Parallel.run(drivers, _ -> job.run(), query.cancellation());
    }

    Workspace workspace() {
        return query.workspace();
    }

    Map<Integer, Spool> workTables() {
        return workTables;
    }

    IdentityHashMap<PlanNode.Shuffle, TaskHost.Share> shuffled() {
        return shuffled;
    }

    TaskHost.Inputs inputs() {
        return inputs;
    }

    /// One object for this node, among all executions of its plan here.
    <T> T keptWithPlan(PlanNode node, Class<T> type, Supplier<T> make) {
        return fragment.outline().kept(numberOf(node), type, make);
    }

    /// One object of a type for this node, through all rounds of this task.
    <T> T kept(PlanNode node, Class<T> type, Supplier<T> make) {
        return query.once(List.of(this, numberOf(node), type), type, make);
    }

    /// One object of a type for this node, among all tasks of this fragment here.
    <T> T shared(PlanNode node, Class<T> type, Supplier<T> make) {
        return query.once(List.of(fragment.id(), numberOf(node), type), type, make);
    }

    /// Whether a node gives every task the same rows, every time.
    boolean isSameForAllTasks(PlanNode node) {
        return node.preorder().stream()
                .allMatch(
                        part ->
                                switch (part) {
                                    case PlanNode.Scan scan -> scan.table().shardIds().size() == 1;
                                    case PlanNode.Receive receive -> inputs.isBroadcast(receive);
                                    default -> isSteady(part);
                                });
    }

    /// Whether a node is in a recursion's step, and gives this task the same rows in every round.
    boolean isSameInEveryRound(PlanNode node) {
        return isRepeating() && node.preorder().stream().allMatch(Task::isSteady);
    }

    private static boolean isSteady(PlanNode node) {
        return !(node instanceof PlanNode.WorkTable
                || node instanceof PlanNode.Write
                || node instanceof PlanNode.SkipLocked
                || node instanceof PlanNode.LockInTurn
                || node instanceof PlanNode.SessionRows);
    }

    /// Leaves a node unrun, since its rows cannot matter. One that writes runs all the same.
    void skip(PlanNode node) {
        if (node.writes() || Lists.any(node.preorder(), TriggerCalls::queuesRows)) {
            produce(node, RowConsumer.serial(_ -> false));
            return;
        }
        for (PlanNode part : node.preorder()) {
            if (part instanceof PlanNode.Receive receive) {
                inputs.decline(receive);
            }
        }
    }

    /// A sink that passes a checkpoint before each batch.
    public BatchSink paced(BatchSink sink) {
        return batch -> {
            checkpoint();
            return sink.accept(batch);
        };
    }

    private boolean isRepeating() {
        return !workTables.isEmpty();
    }

    @SuppressWarnings("ReferenceEquality") // Equal nodes in two places are two nodes.
    private int numberOf(PlanNode node) {
        int number = 0;
        while (nodes.get(number) != node) {
            number++;
        }
        return number;
    }

    private boolean dispatch(PlanNode node, RowConsumer consumer) {
        return switch (node) {
            case PlanNode.Scan _,
                    PlanNode.Rollup _,
                    PlanNode.Write _,
                    PlanNode.SkipLocked _,
                    PlanNode.LockInTurn _,
                    PlanNode.Materialize _,
                    PlanNode.SessionRows _ ->
                    host.produce(node, consumer, this);
            case PlanNode.Receive receive ->
                    inputs.receive(receive, consumer.hints(), paced(consumer.sink(0)));
            case PlanNode.ValueRows values ->
                    RowOperators.values(values, bindings(), paced(consumer.sink(0)));
            case PlanNode.Filter filter -> RowOperators.filter(filter, consumer, this);
            case PlanNode.Project project -> RowOperators.project(project, consumer, this);

            case PlanNode.Check check ->
                    produce(
                            check.input(),
                            consumer.through(
                                    sink -> new CheckOperator(check, bindings(), sink),
                                    ScanHints.NONE));
            case PlanNode.Unnest unnest ->
                    produce(
                            unnest.input(),
                            consumer.through(
                                    sink ->
                                            new SetExpander(
                                                    unnest.calls(),
                                                    unnest.ordinality(),
                                                    bindings(),
                                                    paced(sink)),
                                    ScanHints.NONE));

            case PlanNode.Append append -> RowOperators.append(append, consumer, this);
            case PlanNode.Join join when join.looksUp() ->
                    LookupJoinOperator.produce(join, consumer, this);
            case PlanNode.Join join -> new JoinOperator(join, this).produce(consumer);
            case PlanNode.Aggregate aggregate ->
                    new AggregateOperator(aggregate, this).produce(consumer);
            case PlanNode.Limit limit -> LimitOperator.produce(limit, consumer, this);
            case PlanNode.Sort sort -> SortOperators.sort(sort, consumer, this);
            case PlanNode.Window window -> SortOperators.window(window, consumer, this);
            case PlanNode.Recursion recursion ->
                    new RecursionOperator(recursion, this, consumer.sink(0)).produce();
            case PlanNode.Shuffle shuffle ->
                    requireNonNull(shuffled.get(shuffle)).replay(paced(consumer.sink(0)));
            case PlanNode.WorkTable table ->
                    requireNonNull(workTables.get(table.recursionId()))
                            .replay(paced(consumer.sink(0)));
        };
    }
}

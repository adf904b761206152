package io.coppice.planner.explain;

import static java.util.Objects.requireNonNullElse;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.builtin.SizeFunctions;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile.NodeProfile;
import io.coppice.engine.plan.QueryProfile.ScanProfile;
import io.coppice.engine.plan.QueryProfile.TaskProfile;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.Site;
import io.coppice.engine.types.Keywords;
import io.coppice.transport.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Folds a plan's fragments into one tree: tasks under the scan that gathers their rows, and moved
/// rows as subplans of the scan that reads them.
final class PlanTree {
    /// One task as it is shown.
    ///
    /// @param profiles of its nodes; empty if it was not run
    private record TaskOutline(
            Fragment fragment, int shardIndex, IdentityHashMap<PlanNode, NodeProfile> profiles) {}

    private final ExplainedStatement subject;
    private final ExplainOptions options;
    private final ExpressionLabels wording;
    private final NodeDescriber nodes;

    /// The fragments that have been shown as subplans, in order.
    private final List<Integer> subplans = new ArrayList<>();

    PlanTree(ExplainedStatement subject, ExplainOptions options) {
        this.subject = subject;
        this.options = options;
        wording =
                new ExpressionLabels(
                        subject.fragments(),
                        subject.parameters(),
                        subject.context().environment().textContext(),
                        subject.context().catalog(),
                        options.verbose() || subject.scans().count() > 1);
        nodes = new NodeDescriber(wording);
    }

    ExplainNode of(DistributedPlan plan) {
        ExplainNode root = onCoordinator(plan.result());
        for (DistributedPlan.InitPlan init : plan.initPlans()) {
            String parameter =
                    String.join(
                            ",",
                            Lists.generate(
                                    init.types().size(), i -> "$" + (init.parameter() + i + 1)));
            root.above(
                    ExplainNode.of("InitPlan")
                            .about("(returns " + parameter + ")", "Returns", parameter)
                            .above(of(init.plan())));
        }
        for (DistributedPlan.Stage stage : plan.stages()) {
            root.above(
                    ExplainNode.of("Stage")
                            .about(stage.name(), "Stage Name", stage.name())
                            .with("For Each Row Of", requireNonNullElse(stage.driver(), ""))
                            .above(of(stage.plan())));
        }
        plan.sequels().forEach(sequel -> root.above(ExplainNode.of("CTE").above(of(sequel))));
        return root;
    }

    private ExplainNode onCoordinator(Fragment fragment) {
        return entry(fragment.root(), shown(fragment, 0));
    }

    private ExplainNode entry(PlanNode node, TaskOutline task) {
        NodeProfile actual = task.profiles().get(node);
        if (node instanceof PlanNode.Receive receive) {
            return received(receive, task).measured(actual);
        }
        if (node instanceof PlanNode.Rollup rollup && rollup.read() != null) {
            return rolledUp(rollup, rollup.read().name(), task);
        }
        ExplainNode entry = nodes.of(node, task.shardIndex()).orElse(null);
        if (entry == null) {
            return entry(node.inputs().getFirst(), task);
        }
        if (options.verbose()) {
            entry.with("Output", wording.namesOf(node).stream().map(wording::text).toList());
        }
        ScanProfile scan = actual == null ? null : actual.scan();
        if (scan != null
                && node instanceof PlanNode.Scan read
                && (read.index() == null || scan.chunks() > 0)) {
            entry.with("Projection", requireNonNullElse(scan.projection(), ""))
                    .with("Chunks", CounterLine.ofChunks(scan));
        }
        if (actual != null && actual.spilledBytes() > 0) {
            entry.with("Disk Usage", SizeFunctions.pretty(actual.spilledBytes()));
        }
        node.inputs().forEach(input -> entry.above(entry(input, task)));
        return entry.measured(actual);
    }

    /// Shown as its scan, which gives the groups.
    private ExplainNode rolledUp(PlanNode.Rollup rollup, String projection, TaskOutline task) {
        ExplainNode entry = nodes.of(rollup.input(), task.shardIndex()).orElseThrow();
        if (options.verbose()) {
            entry.with("Output", wording.namesOf(rollup).stream().map(wording::text).toList());
        }
        entry.with("Projection", projection);
        NodeProfile read = task.profiles().get(rollup.input());
        if (read != null && read.scan() != null) {
            entry.with("Chunks", CounterLine.ofChunks(read.scan()));
        }
        return entry.measured(task.profiles().get(rollup));
    }

    private ExplainNode received(PlanNode.Receive receive, TaskOutline task) {
        Fragment source = subject.fragment(receive.fragmentId());
        boolean onCoordinator = task.fragment().site() instanceof Site.Coordinator;
        if (onCoordinator
                && source.site() instanceof Site.Shards site
                && source.routing() instanceof Routing.Gather) {
            return customScan(source, site);
        }
        Optional<ExplainNode> subplan = onCoordinator ? subplanOnce(source) : Optional.empty();
        String name = subplanName(source);
        ExplainNode entry = ExplainNode.of("Intermediate Result").about(name, "Subplan Name", name);
        subplan.ifPresent(entry::above);
        return receive.alias().isEmpty()
                ? entry
                : entry.about(Keywords.quoteIfNeeded(receive.alias()), "Alias", receive.alias());
    }

    private ExplainNode customScan(Fragment fragment, Site.Shards site) {
        ExplainNode scan =
                ExplainNode.of("Custom Scan")
                        .about("(Coppice Adaptive)", "Custom Plan Provider", "Coppice Adaptive");
        for (PlanNode node : fragment.nodes()) {
            if (node instanceof PlanNode.Receive receive) {
                subplanOnce(subject.fragment(receive.fragmentId())).ifPresent(scan::above);
            }
        }
        List<Integer> shards = subject.shardsOf(fragment);
        List<TaskProfile> tasks = subject.tasksOf(fragment);
        scan.with("Task Count", shards.size());
        if (options.analyze() && fragment.routing() instanceof Routing.Gather) {
            scan.with("Tuple data received from nodes", sentBytes(tasks));
        }
        boolean all =
                shards.size() == 1
                        || subject.context()
                                .environment()
                                .enabled("coppice.explain_all_tasks", false);
        scan.with("Tasks Shown", all ? "All" : "One of " + shards.size());
        int slowest =
                tasks.stream()
                        .max(Comparator.comparingLong(TaskProfile::nanos))
                        .map(TaskProfile::shardIndex)
                        .orElse(shards.getFirst());
        for (int shard : all ? shards : List.of(slowest)) {
            scan.above(
                    ExplainNode.of("Task")
                            .with("Node", nodeOf(site.groups().get(shard)))
                            .above(entry(fragment.root(), shown(fragment, shard))));
        }
        return scan;
    }

    private Optional<ExplainNode> subplanOnce(Fragment fragment) {
        if (subplans.contains(fragment.id())) {
            return Optional.empty();
        }
        subplans.add(fragment.id());
        String name = subplanName(fragment);
        ExplainNode subplan =
                ExplainNode.of("Distributed Subplan").about(name, "Subplan Name", name);
        List<TaskProfile> tasks = subject.tasksOf(fragment);
        if (options.analyze()) {
            if (options.timing()) {
                long nanos = tasks.stream().mapToLong(TaskProfile::nanos).max().orElse(0);
                subplan.with("Subplan Duration", Duration.ofNanos(nanos));
            }
            int destinations = subject.destinationsOf(fragment);
            subplan.with("Intermediate Data Size", sentBytes(tasks))
                    .with(
                            "Result destination",
                            "Send to " + destinations + (destinations == 1 ? " node" : " nodes"));
        }
        if (fragment.routing() instanceof Routing.Repartition repartition) {
            List<ExpressionLabels.Name> names = wording.namesOf(fragment.root());
            subplan.with(
                    "Repartition Key",
                    repartition.columns().stream().map(names::get).map(wording::text).toList());
        }
        return Optional.of(
                subplan.above(
                        switch (fragment.site()) {
                            case Site.Coordinator _ -> onCoordinator(fragment);
                            case Site.Shards site ->
                                    customScan(fragment, site).measured(rootsOf(tasks));
                        }));
    }

    /// Citus numbers subplans within a numbered plan, and tools expect that form.
    private String subplanName(Fragment fragment) {
        return "1_" + (subplans.indexOf(fragment.id()) + 1);
    }

    private TaskOutline shown(Fragment fragment, int shardIndex) {
        IdentityHashMap<PlanNode, NodeProfile> profiles = new IdentityHashMap<>();
        List<PlanNode> preorder = fragment.nodes();
        for (TaskProfile task : subject.tasksOf(fragment)) {
            for (int i = 0; task.shardIndex() == shardIndex && i < preorder.size(); i++) {
                profiles.put(preorder.get(i), task.nodes().get(i));
            }
        }
        return new TaskOutline(fragment, shardIndex, profiles);
    }

    private String nodeOf(int group) {
        Address address = subject.context().topology().members(group).getFirst().address();
        int port = address.isInProcess() ? 0 : address.port();
        return "host=%s port=%s dbname=%s"
                .formatted(address.host(), port, subject.context().environment().database());
    }

    private static String sentBytes(List<TaskProfile> tasks) {
        return SizeFunctions.pretty(tasks.stream().mapToLong(TaskProfile::sentBytes).sum());
    }

    /// All tasks' results as one.
    private static @Nullable NodeProfile rootsOf(List<TaskProfile> tasks) {
        return tasks.stream()
                .map(task -> task.nodes().getFirst())
                .reduce(
                        (some, other) ->
                                new NodeProfile(
                                        some.rows() + other.rows(),
                                        Math.max(some.loops(), other.loops()),
                                        Math.min(some.firstRowNanos(), other.firstRowNanos()),
                                        Math.max(some.endNanos(), other.endNanos()),
                                        0,
                                        null))
                .orElse(null);
    }
}

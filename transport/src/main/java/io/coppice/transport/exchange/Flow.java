package io.coppice.transport.exchange;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.Routing;
import io.coppice.transport.Address;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/// The way of one fragment's rows to the tasks that read them.
///
/// A partition is the rows that some tasks get: those of one shard index, or else all, as zero.
///
/// @param senders the number of the fragment's tasks
/// @param readers once for each node of each task that reads it
/// @param retained whether the rows are kept to be read again. Such a flow never makes its senders
///     wait, and the others form a tree, so back-pressure cannot deadlock
/// @param takesFilters whether the senders start only when every reader has said which rows it can use
record Flow(
        Fragment source,
        int senders,
        List<Schedule.Slot> readers,
        boolean retained,
        boolean takesFilters) {

    static Flow of(Fragment source, Schedule schedule) {
        List<Schedule.Slot> readers = new ArrayList<>();
        int readingNodes = 0;
        boolean repeated = false;
        boolean hinted = false;
        Set<PlanNode> above = Collections.newSetFromMap(new IdentityHashMap<>(4));
        for (Fragment fragment : schedule.fragments()) {
            if (fragment.outline().receives().isEmpty()
                    || !addReaders(fragment.root(), source, above)) {
                continue;
            }
            for (PlanNode node : fragment.nodes()) {
                if (reads(node, source)) {
                    readingNodes++;
                    readers.addAll(schedule.slotsOf(fragment.id()));
                }
                repeated |=
                        node instanceof PlanNode.Recursion recursion
                                && above.contains(recursion.step());
                hinted |= sendsHints(node, above);
            }
        }
        boolean shared = source.routing() instanceof Routing.Broadcast && readers.size() > 1;
        boolean retained = shared || repeated || readingNodes > 1;
        return new Flow(
                source,
                schedule.slotsOf(source.id()).size(),
                readers,
                retained,
                hinted && !retained);
    }

    /// Adds the nodes that read the source, themselves or below, and returns whether this is one.
    private static boolean addReaders(PlanNode node, Fragment source, Set<PlanNode> above) {
        boolean found = reads(node, source);
        for (PlanNode input : node.inputs()) {
            found |= addReaders(input, source, above);
        }
        if (found) {
            above.add(node);
        }
        return found;
    }

    private static boolean sendsHints(PlanNode node, Set<PlanNode> above) {
        return switch (node) {
            case PlanNode.Join join ->
                    !join.kind().needsUnmatchedProbeRows()
                            && !join.looksUp()
                            && above.contains(join.probe());
            case PlanNode.Limit limit ->
                    above.contains(limit)
                            && Lists.any(
                                    limit.preorder(),
                                    part ->
                                            part instanceof PlanNode.Aggregate
                                                    && above.contains(part));
            default -> false;
        };
    }

    int partitionOf(Schedule.Slot task) {
        return switch (source.routing()) {
            case Routing.Gather _, Routing.Broadcast _ -> 0;
            case Routing.Repartition _, Routing.SameShard _ -> task.shardIndex();
        };
    }

    /// Whether all the rows are one partition, which one task reads once.
    boolean goesToOneReader() {
        boolean whole =
                switch (source.routing()) {
                    case Routing.Gather _, Routing.Broadcast _ -> true;
                    case Routing.Repartition(_, _, int shardCount) -> shardCount == 1;
                    case Routing.SameShard _ -> false;
                };
        return whole && !retained && readers.size() == 1;
    }

    List<Address> hostsOf(int partition) {
        return hostsOf(Lists.filter(readers, reader -> partitionOf(reader) == partition));
    }

    List<Address> hosts() {
        return hostsOf(readers);
    }

    private static List<Address> hostsOf(List<Schedule.Slot> tasks) {
        List<Address> hosts = new ArrayList<>(1);
        tasks.forEach(task -> Lists.intern(hosts, task.host()));
        return hosts;
    }

    private static boolean reads(PlanNode node, Fragment source) {
        return node instanceof PlanNode.Receive receive && receive.fragmentId() == source.id();
    }
}

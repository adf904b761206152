package io.coppice.engine.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What a run of a [DistributedPlan] counted.
///
/// @param fragments by fragment id, those of the init plans included, so ids are unique in a statement
/// @param parameters the values that it ran with, those of the init plans included
public record QueryProfile(Map<Integer, FragmentProfile> fragments, List<Expr> parameters) {
    /// What all scans did together.
    public ScanProfile scans() {
        return eachScan().stream()
                .reduce(
                        new ScanProfile(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, null),
                        ScanProfile::plus);
    }

    /// What each scan did in each shard.
    public List<ScanProfile> eachScan() {
        List<ScanProfile> scans = new ArrayList<>();
        for (FragmentProfile fragment : fragments.values()) {
            for (TaskProfile task : fragment.tasks()) {
                for (NodeProfile node : task.nodes()) {
                    if (node.scan() != null) {
                        scans.add(node.scan());
                    }
                }
            }
        }
        return scans;
    }

    /// @param destinationNodes how many nodes were sent its rows
    public record FragmentProfile(List<TaskProfile> tasks, int destinationNodes) {
        /// What two runs of one fragment did together.
        public FragmentProfile plus(FragmentProfile other) {
            Map<Integer, TaskProfile> byShard = new TreeMap<>();
            for (List<TaskProfile> run : List.of(tasks, other.tasks)) {
                run.forEach(task -> byShard.merge(task.shardIndex(), task, TaskProfile::plus));
            }
            return new FragmentProfile(
                    List.copyOf(byShard.values()),
                    Math.max(destinationNodes, other.destinationNodes));
        }
    }

    /// @param nodes in the order of `PlanNode.preorder`
    /// @param sentBytes one copy of its output, as `Batch.dataBytes` counts; an estimate unless the run was timed
    public record TaskProfile(
            int shardIndex, int group, List<NodeProfile> nodes, long sentBytes, long nanos) {
        TaskProfile plus(TaskProfile other) {
            List<NodeProfile> sums =
                    IntStream.range(0, nodes.size())
                            .mapToObj(i -> nodes.get(i).plus(other.nodes.get(i)))
                            .toList();
            return new TaskProfile(
                    shardIndex, group, sums, sentBytes + other.sentBytes, nanos + other.nanos);
        }
    }

    /// Times count from the start of the task. `loops` is 0 for a node that never ran.
    public record NodeProfile(
            long rows,
            long loops,
            long firstRowNanos,
            long endNanos,
            long spilledBytes,
            @Nullable ScanProfile scan) {
        NodeProfile plus(NodeProfile other) {
            return new NodeProfile(
                    rows + other.rows,
                    loops + other.loops,
                    firstRowNanos + other.firstRowNanos,
                    endNanos + other.endNanos,
                    spilledBytes + other.spilledBytes,
                    scan == null ? other.scan : other.scan == null ? scan : scan.plus(other.scan));
        }
    }

    /// `chunks` equals `read + answered` and all the skipped.
    public record ScanProfile(
            long segments,
            long segmentsRead,
            long chunks,
            long read,
            long answered,
            long skippedByMinMax,
            long skippedByBloom,
            long skippedByTopK,
            long skippedByJoin,
            long skippedByLimit,
            long scannedRows,
            long matchedRows,
            long bufferedRows,
            long pruningNanos,
            @Nullable String projection) {
        public ScanProfile plus(ScanProfile other) {
            return new ScanProfile(
                    segments + other.segments,
                    segmentsRead + other.segmentsRead,
                    chunks + other.chunks,
                    read + other.read,
                    answered + other.answered,
                    skippedByMinMax + other.skippedByMinMax,
                    skippedByBloom + other.skippedByBloom,
                    skippedByTopK + other.skippedByTopK,
                    skippedByJoin + other.skippedByJoin,
                    skippedByLimit + other.skippedByLimit,
                    scannedRows + other.scannedRows,
                    matchedRows + other.matchedRows,
                    bufferedRows + other.bufferedRows,
                    pruningNanos + other.pruningNanos,
                    projection != null ? projection : other.projection);
        }
    }
}

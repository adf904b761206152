package io.coppice.planner.distribute;

import io.coppice.engine.function.Environment;

/// The settings that shape a plan.
public record PlanOptions(
        boolean shardPruning,
        boolean nonColocatedJoins,
        boolean multiShardLocks,
        long singleTaskRecursionBytes) {

    public static PlanOptions of(Environment environment) {
        return new PlanOptions(
                environment.enabled("coppice.enable_shard_pruning", true),
                environment.enabled("coppice.enable_non_colocated_joins", true),
                environment.enabled("coppice.multi_shard_for_update", true),
                Long.parseLong(
                                environment
                                        .settings()
                                        .getOrDefault("coppice.single_task_recursion_kb", "4096"))
                        << 10);
    }
}

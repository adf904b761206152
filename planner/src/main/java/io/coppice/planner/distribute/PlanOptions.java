package io.coppice.planner.distribute;

import io.coppice.engine.function.Environment;

/// The settings that shape a plan.
public record PlanOptions(
        boolean shardPruning,
        boolean nonColocatedJoins,
        boolean multiShardLocks,
        long singleTaskRecursionBytes,
        boolean lookupJoins,
        long lookupNanos,
        boolean projections) {

    public static PlanOptions of(Environment environment) {
        return new PlanOptions(
                environment.enabled("coppice.enable_shard_pruning", true),
                environment.enabled("coppice.enable_non_colocated_joins", true),
                environment.enabled("coppice.multi_shard_for_update", true),
                number(environment, "coppice.single_task_recursion_kb", "4096") << 10,
                environment.enabled("coppice.enable_lookup_joins", true),
                number(environment, "coppice.lookup_cost_ns", "5000"),
                environment.enabled("coppice.enable_projections", true));
    }

    private static long number(Environment environment, String setting, String initial) {
        return Long.parseLong(environment.settings().getOrDefault(setting, initial));
    }
}

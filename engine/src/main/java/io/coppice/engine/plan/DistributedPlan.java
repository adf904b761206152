package io.coppice.engine.plan;

import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A whole statement. All its fragments start together and stream rows to each other.
///
/// @param fragments senders before receivers; the last runs on the coordinator and gives the result.
///     A fragment that writes always runs to its end, whether or not its rows are read
/// @param initPlans run first, in order
/// @param stages run next, in order
/// @param sequels run last, in order, for what they write
/// @param parents the partitioned tables that any of these read, of which scans name only some partitions
/// @param writtenPartitions by partitioned table, those at every depth in which any of these can change or lock rows.
///     A write to a table that is missing here can reach all its partitions
public record DistributedPlan(
        List<Fragment> fragments,
        List<InitPlan> initPlans,
        List<Stage> stages,
        List<DistributedPlan> sequels,
        List<Long> parents,
        Map<Long, List<Long>> writtenPartitions) {
    public DistributedPlan(List<Fragment> fragments, List<InitPlan> initPlans) {
        this(fragments, initPlans, List.of(), List.of(), List.of(), Map.of());
    }

    /// Its own and those of the plans that run before and after it.
    public List<Fragment> allFragments() {
        if (initPlans.isEmpty() && stages.isEmpty() && sequels.isEmpty()) {
            return fragments;
        }
        List<Fragment> all = new ArrayList<>();
        initPlans.forEach(init -> all.addAll(init.plan().allFragments()));
        stages.forEach(stage -> all.addAll(stage.plan().allFragments()));
        all.addAll(fragments);
        sequels.forEach(sequel -> all.addAll(sequel.allFragments()));
        return all;
    }

    /// An uncorrelated subquery whose values, or nulls for no row, become parameters numbered after the
    /// client's. If it fails or has two rows, the error is raised only where one of them is evaluated.
    ///
    /// @param parameter that of its first column
    public record InitPlan(int parameter, DistributedPlan plan) {
        public List<SqlType> types() {
            return plan.result().root().types();
        }
    }

    /// A plan whose result the coordinator keeps, for later ones to read as the `SessionRows` of its name.
    ///
    /// @param driver an earlier stage, if this one is to run for each of its rows in turn, and read just that row
    public record Stage(String name, DistributedPlan plan, @Nullable String driver) {}

    public Fragment result() {
        return fragments.getLast();
    }
}

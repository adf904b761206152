package io.coppice.engine.plan;

import java.util.List;

/// A whole statement. All its fragments start together and stream rows to each other.
///
/// @param fragments senders before receivers; the last runs on the coordinator and gives the result.
///     A fragment that writes always runs to its end, whether or not its rows are read
/// @param initPlans run first, in order
public record DistributedPlan(List<Fragment> fragments, List<InitPlan> initPlans) {
    /// An uncorrelated subquery of one column, whose value, or null for no row, becomes a parameter
    /// numbered after the client's. If it fails or has two rows, the error is raised only where the
    /// parameter is evaluated.
    public record InitPlan(int parameter, DistributedPlan plan) {}

    public Fragment result() {
        return fragments.getLast();
    }
}

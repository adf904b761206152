package io.coppice.coordinator.planner;

import io.coppice.coordinator.bind.Description;
import io.coppice.engine.plan.DistributedPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement ready to run. It never changes, and sessions share it. The count in its command tag is
/// the number of its result rows.
///
/// @param literals the values of literals that were lifted out of the statement's text
public record PlannedStatement(
        DistributedPlan plan, Description description, List<@Nullable Object> literals) {
    /// The parameters to run the plan with, given the client's.
    public List<@Nullable Object> parameters(List<@Nullable Object> given) {
        List<@Nullable Object> all = new ArrayList<>(given);
        all.addAll(literals);
        return all;
    }
}

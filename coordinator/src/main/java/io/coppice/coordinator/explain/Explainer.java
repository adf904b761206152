package io.coppice.coordinator.explain;

import io.coppice.coordinator.bind.PlanningContext;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.QueryProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns a plan into the rows of an EXPLAIN.
public final class Explainer {
    /// What the session measured.
    ///
    /// @param profile null unless the plan was run
    public record Run(long planningNanos, long executionNanos, @Nullable QueryProfile profile) {}

    private Explainer() {}

    /// @param parameters those that the plan runs with
    public static List<String> explain(
            DistributedPlan plan,
            List<@Nullable Object> parameters,
            ExplainOptions options,
            Run run,
            PlanningContext context) {
        throw SqlError.unsupported("EXPLAIN");
    }
}

package io.coppice.planner;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.LogicalPlan;
import io.coppice.planner.bind.Binder;
import io.coppice.planner.bind.Inlining;
import io.coppice.planner.bind.PlanningContext;
import io.coppice.planner.distribute.Distributor;
import io.coppice.planner.distribute.PlanOptions;
import io.coppice.planner.estimate.Estimator;
import io.coppice.planner.estimate.ParameterValues;
import io.coppice.planner.optimize.Optimizer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One run of the planner's passes.
///
/// @param estimator knows the statistics and the values that the plan rests on
record Compilation(Binder.Bound bound, PlannedStatement planned, Estimator estimator) {
    /// Not every query can be made a join. Then the functions that hold queries are called instead.
    ///
    /// @param values null for a plan that must serve any execution
    static Compilation of(
            Function<Inlining, Binder.Bound> binder,
            PlanCache.@Nullable Values values,
            PlanningContext context) {
        Binder.Bound bound = binder.apply(Inlining.QUERIES);
        try {
            return of(bound, values, context);
        } catch (SqlError error) {
            if (!bound.inlinedQuery()) {
                throw error;
            }
            return of(binder.apply(Inlining.EXPRESSIONS), values, context);
        }
    }

    static Compilation of(
            Binder.Bound bound, PlanCache.@Nullable Values values, PlanningContext context) {
        List<SqlType> types = bound.description().parameterTypes();
        return of(
                bound,
                types.size(),
                new ParameterValues(values == null ? null : values.of(types)),
                context);
    }

    static Compilation of(
            Binder.Bound bound,
            int parameterCount,
            ParameterValues values,
            PlanningContext context) {
        Estimator estimator =
                Estimator.install(
                        bound.program().root().getCluster(), context.statistics(), values);
        PlanOptions options = PlanOptions.of(context.environment());
        LogicalPlan optimized =
                Optimizer.optimize(
                        bound.program(), parameterCount, estimator, options.projections());
        Distributor distributor = new Distributor(context.catalog(), estimator, options);
        DistributedPlan plan = distributor.distribute(optimized, parameterCount);
        return new Compilation(
                bound, new PlannedStatement(plan, bound.description(), List.of()), estimator);
    }
}

package io.coppice.planner.explain;

import static java.util.Objects.requireNonNullElse;

import io.coppice.catalog.model.Catalog;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.planner.access.RolePrivileges;
import io.coppice.planner.bind.PlanningContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Turns a plan into the rows of an EXPLAIN.
public final class Explainer {
    /// What the session measured.
    ///
    /// @param profile null unless the plan was run, with every node counted
    public record Run(long planningNanos, long executionNanos, @Nullable QueryProfile profile) {}

    private Explainer() {}

    /// @param parameters those that the plan runs with
    public static List<String> explain(
            DistributedPlan plan,
            List<Expr.Constant> parameters,
            ExplainOptions options,
            Run run,
            PlanningContext context) {
        QueryProfile profile =
                requireNonNullElse(
                        run.profile(), new QueryProfile(Map.of(), List.copyOf(parameters)));
        ExplainedStatement subject = ExplainedStatement.of(plan, parameters, profile, context);
        boolean counts = options.analyze() && !readsHiddenRows(subject);
        ExplainedStatement shown =
                counts
                        ? subject
                        : ExplainedStatement.of(
                                plan,
                                parameters,
                                new QueryProfile(Map.of(), profile.parameters()),
                                context);
        ExplainNode tree =
                new PlanTree(shown, counts ? options : options.withoutCounters()).of(plan);
        List<ExplainNode.Property> summary = new ArrayList<>();
        if (counts) {
            summary.addAll(ScanTotals.of(subject, options.timing() && options.summary()));
        }
        if (options.summary()) {
            summary.add(
                    new ExplainNode.Property(
                            "Planning Time", Duration.ofNanos(run.planningNanos())));
        }
        if (options.summary() && options.analyze()) {
            summary.add(
                    new ExplainNode.Property(
                            "Execution Time", Duration.ofNanos(run.executionNanos())));
        }
        return options.json()
                ? List.of(JsonLayout.document(tree, summary, options.timing()))
                : TextLayout.lines(tree, summary, options.timing());
    }

    /// The counters of such a run would tell of the values in those rows.
    private static boolean readsHiddenRows(ExplainedStatement subject) {
        PlanningContext context = subject.context();
        Catalog catalog = context.catalog();
        if (!catalog.hasRowSecurity()) {
            return false;
        }
        RolePrivileges rights =
                new RolePrivileges(catalog, context.database(), catalog.role(context.role()));
        return subject.scans()
                .anyMatch(scan -> rights.mayMissRowsOf(catalog.table(scan.table().id())));
    }
}

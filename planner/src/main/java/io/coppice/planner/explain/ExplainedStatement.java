package io.coppice.planner.explain;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.Site;
import io.coppice.engine.prune.ShardPruner;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.bind.PlanningContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The statement being explained, and what its run counted.
///
/// @param fragments by id, those of init plans included
/// @param profile empty unless the plan was run
record ExplainedStatement(
        Map<Integer, Fragment> fragments,
        List<Expr.Constant> parameters,
        Bindings bindings,
        QueryProfile profile,
        PlanningContext context) {

    static ExplainedStatement of(
            DistributedPlan plan,
            List<Expr.Constant> parameters,
            QueryProfile profile,
            PlanningContext context) {
        Map<Integer, Fragment> fragments = new LinkedHashMap<>();
        List<Expr> values = new ArrayList<>(profile.parameters());
        collect(plan, fragments, values);
        return new ExplainedStatement(
                fragments,
                parameters,
                new Bindings(context.environment(), values),
                profile,
                context);
    }

    Fragment fragment(int id) {
        return requireNonNull(fragments.get(id));
    }

    Stream<PlanNode.Scan> scans() {
        return fragments.values().stream().flatMap(ExplainedStatement::scansOf);
    }

    static Stream<PlanNode.Scan> scansOf(Fragment fragment) {
        return fragment.nodes().stream()
                .filter(PlanNode.Scan.class::isInstance)
                .map(PlanNode.Scan.class::cast);
    }

    List<QueryProfile.TaskProfile> tasksOf(Fragment fragment) {
        QueryProfile.FragmentProfile counted = profile.fragments().get(fragment.id());
        return counted == null ? List.of() : counted.tasks();
    }

    int destinationsOf(Fragment fragment) {
        QueryProfile.FragmentProfile counted = profile.fragments().get(fragment.id());
        return counted == null ? 0 : counted.destinationNodes();
    }

    /// The shard indexes that a fragment ran on, or would.
    List<Integer> shardsOf(Fragment fragment) {
        return tasksOf(fragment).isEmpty() && fragment.site() instanceof Site.Shards site
                ? ShardPruner.shards(site, bindings)
                : tasksOf(fragment).stream().map(QueryProfile.TaskProfile::shardIndex).toList();
    }

    /// Until the plan has run, an init plan's parameter stays a parameter.
    private static void collect(
            DistributedPlan plan, Map<Integer, Fragment> fragments, List<Expr> values) {
        for (DistributedPlan.InitPlan init : plan.initPlans()) {
            collect(init.plan(), fragments, values);
            while (values.size() < init.parameter() + init.types().size()) {
                values.add(new Expr.Parameter(values.size(), SqlType.UNKNOWN));
            }
        }
        plan.allFragments().forEach(fragment -> fragments.put(fragment.id(), fragment));
    }
}

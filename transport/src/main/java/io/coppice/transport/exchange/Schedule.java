package io.coppice.transport.exchange;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.QueryContext;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.TriggerCalls;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.transport.Address;
import java.util.List;
import java.util.UUID;

/// One run of a plan: its fragments, and where each of their tasks runs.
///
/// @param id unique among all runs of all coordinators
/// @param coordinator also the host of every task in its JVM
/// @param parameters as in `Bindings`
public record Schedule(
        UUID id,
        Address coordinator,
        List<Fragment> fragments,
        List<Slot> slots,
        List<Expr> parameters,
        Environment environment,
        boolean timed) {

    /// The place of one task.
    ///
    /// @param host the node whose [QueryRun] it is part of
    public record Slot(int fragment, int shardIndex, int group, Address node, Address host) {}

    public Fragment fragment(int fragmentId) {
        for (Fragment fragment : fragments) {
            if (fragment.id() == fragmentId) {
                return fragment;
            }
        }
        throw new IllegalArgumentException("no fragment " + fragmentId);
    }

    public List<Slot> slotsOf(int fragmentId) {
        return Lists.filter(slots, slot -> slot.fragment() == fragmentId);
    }

    public boolean writes() {
        return Lists.any(fragments, Fragment::writes);
    }

    /// Whether its tasks must all run to their end, whoever reads their rows. Triggers may write in the plan's place.
    public boolean hasEffects() {
        return writes()
                || Lists.any(
                        fragments,
                        fragment -> Lists.any(fragment.nodes(), TriggerCalls::queuesRows));
    }

    /// What its tasks in this JVM have in common.
    public QueryContext newContext(Cancellation cancellation, SpillFolder spillFolder) {
        Bindings bindings = new Bindings(environment.checkedBy(cancellation::check), parameters);
        boolean inOneProcess = !Lists.any(slots, slot -> !slot.host().equals(coordinator));
        return new QueryContext(bindings, cancellation, timed, inOneProcess, spillFolder);
    }

    /// The same run, of a plan that is left out or put back.
    public Schedule withFragments(List<Fragment> others) {
        return new Schedule(id, coordinator, others, slots, parameters, environment, timed);
    }
}

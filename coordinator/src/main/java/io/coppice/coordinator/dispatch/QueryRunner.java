package io.coppice.coordinator.dispatch;

import io.coppice.coordinator.txn.SoleTask;
import io.coppice.coordinator.txn.StatementScope;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.Site;
import io.coppice.engine.prune.ShardPruner;
import io.coppice.engine.spill.MemoryBudget;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.BatchSink;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Exchange;
import io.coppice.transport.exchange.Schedule;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Runs plans for all of a coordinator's sessions.
public final class QueryRunner implements AutoCloseable {
    /// @param timed whether to count and time every plan node, as EXPLAIN ANALYZE needs
    /// @param nested whether another statement waits for it, so that it must not wait for that one's memory
    public record Request(
            StatementScope scope,
            List<Expr.Constant> parameters,
            Environment environment,
            boolean timed,
            boolean nested,
            SessionSources sources) {
        Request reading(SessionSources others) {
            return new Request(scope, parameters, environment, timed, nested, others);
        }
    }

    private record Placed(Schedule schedule, @Nullable SoleTask sole) {}

    private final Transport transport;
    private final Exchange exchange;
    private final RemotePlans remote;
    private final DirectRun direct;
    private final SpillFolder spillFolder;
    private final long incarnation = new SecureRandom().nextLong();
    private final AtomicLong runs = new AtomicLong();

    public QueryRunner(Transport transport, SpillFolder spillFolder) {
        this.transport = transport;
        this.spillFolder = spillFolder;
        exchange = new Exchange(transport, spillFolder);
        remote = new RemotePlans(transport);
        direct = new DirectRun(transport, spillFolder);
    }

    /// Pushes a plan's result to `sink`, one batch at a time, though not always from this thread.
    /// When it returns or throws, every task has ended.
    public QueryProfile run(DistributedPlan plan, Request request, BatchSink sink) {
        request.scope().admit(plan);
        if (!request.nested()) {
            MemoryBudget.OF_THIS_JVM.awaitRoom(request.scope().cancellation()::check);
        }
        Map<Integer, QueryProfile.FragmentProfile> profiles = new HashMap<>();
        List<Expr> parameters = new ArrayList<>(request.parameters());
        run(plan, request, parameters, sink, profiles);
        return new QueryProfile(profiles, parameters);
    }

    @Override
    public void close() {
        exchange.close();
    }

    private void run(
            DistributedPlan plan,
            Request request,
            List<Expr> parameters,
            BatchSink sink,
            Map<Integer, QueryProfile.FragmentProfile> profiles) {
        for (DistributedPlan.InitPlan init : plan.initPlans()) {
            List<Expr> values = valuesOf(init, request, parameters, profiles);
            while (parameters.size() < init.parameter() + values.size()) {
                parameters.add(new Expr.Constant(SqlType.TEXT, null));
            }
            Collections.copy(parameters.subList(init.parameter(), parameters.size()), values);
        }
        if (plan.stages().isEmpty()) {
            runFragments(plan, request, parameters, sink, profiles);
            return;
        }
        try (StageResults results = new StageResults(request, spillFolder)) {
            StageResults.Runner runner =
                    (part, sources, rows) -> {
                        Map<Integer, QueryProfile.FragmentProfile> ofRun = new HashMap<>();
                        runFragments(part, request.reading(sources), parameters, rows, ofRun);
                        ofRun.forEach(
                                (id, profile) ->
                                        profiles.merge(
                                                id, profile, QueryProfile.FragmentProfile::plus));
                    };
            plan.stages().forEach(stage -> results.run(stage, runner));
            runner.run(plan, results::read, sink);
        }
    }

    private void runFragments(
            DistributedPlan plan,
            Request request,
            List<Expr> parameters,
            BatchSink sink,
            Map<Integer, QueryProfile.FragmentProfile> profiles) {
        Placed placed = place(plan, request, List.copyOf(parameters));
        Schedule schedule = placed.schedule();
        SoleTask sole = placed.sole();
        if (sole != null && direct.suits(schedule, sole)) {
            profiles.put(
                    plan.fragments().getFirst().id(),
                    direct.run(schedule, sole, request.scope().cancellation(), sink));
        } else {
            profiles.putAll(
                    exchange.with(
                            schedule,
                            run -> new Dispatch(transport, remote, run, request, sole).run(sink)));
        }
        for (DistributedPlan sequel : plan.sequels()) {
            request.scope().relocateRows();
            run(sequel, request, parameters, _ -> true, profiles);
        }
    }

    /// The values of its only row, or the error that using one raises.
    private List<Expr> valuesOf(
            DistributedPlan.InitPlan init,
            Request request,
            List<Expr> parameters,
            Map<Integer, QueryProfile.FragmentProfile> profiles) {
        DistributedPlan plan = init.plan();
        List<SqlType> types = init.types();
        List<@Nullable Object[]> rows = new ArrayList<>();
        BatchSink onlyRow =
                batch -> {
                    if (rows.size() + batch.size() > 1) {
                        throw SqlError.of(
                                SqlState.CARDINALITY_VIOLATION,
                                "more than one row returned by a subquery used as an expression");
                    }
                    return rows.add(batch.copy().row(0));
                };
        try {
            run(plan, request, parameters, onlyRow, profiles);
            @Nullable Object[] row = rows.isEmpty() ? new Object[types.size()] : rows.getFirst();
            return Lists.generate(row.length, i -> new Expr.Constant(types.get(i), row[i]));
        } catch (SqlError error) {
            boolean causedByValues =
                    error.state() == SqlState.CARDINALITY_VIOLATION
                            || error.state().code().startsWith("22");
            if (!causedByValues || Lists.any(plan.fragments(), Fragment::writes)) {
                throw error;
            }
            return Lists.map(types, type -> new Expr.Raise(error.report(), type));
        }
    }

    private Placed place(DistributedPlan plan, Request request, List<Expr> parameters) {
        Bindings bindings = new Bindings(request.environment(), parameters);
        Address here = transport.address();
        List<Schedule.Slot> slots = new ArrayList<>();
        SoleTask sole = null;
        for (Fragment fragment : plan.fragments()) {
            switch (fragment.site()) {
                case Site.Coordinator _ ->
                        slots.add(new Schedule.Slot(fragment.id(), 0, -1, here, here));
                case Site.Shards site -> {
                    boolean writes = fragment.writes();
                    List<Integer> shards = ShardPruner.shards(site, bindings);
                    if (shards.size() > 1) {
                        shards =
                                new KeyPruner(transport, request.scope(), bindings)
                                        .prune(fragment, shards);
                    }
                    for (int shard : shards) {
                        int group = site.groups().get(shard);
                        if (shards.size() == 1 && plan.fragments().size() == 2) {
                            sole = request.scope().soleTask(group, writes);
                        }
                        Address node =
                                sole != null
                                        ? sole.leader()
                                        : request.scope().leaderOf(group, writes);
                        Address host = transport.isDirect(node) ? here : node;
                        slots.add(new Schedule.Slot(fragment.id(), shard, group, node, host));
                    }
                }
            }
        }
        Schedule schedule =
                new Schedule(
                        new UUID(incarnation, runs.incrementAndGet()),
                        here,
                        plan.fragments(),
                        slots,
                        parameters,
                        request.environment(),
                        request.timed());
        return new Placed(schedule, sole);
    }
}

package io.coppice.coordinator.dispatch;

import static java.util.Objects.requireNonNull;

import io.coppice.cluster.client.LeadershipErrors;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.task.RunTasks;
import io.coppice.coordinator.txn.SoleTask;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.exec.RowConsumer;
import io.coppice.engine.exec.Task;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.NonEmptySink;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Exchange;
import io.coppice.transport.exchange.QueryRun;
import io.coppice.transport.exchange.Schedule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Starts the tasks of one schedule, runs the last on this thread, and sees all of them end.
final class Dispatch {
    /// Tasks that are about to end anyway get this long, which spares most queries a message.
    private static final long GRACE_MILLIS = 2;

    private final Transport transport;
    private final RemotePlans remote;
    private final QueryRun run;
    private final Schedule schedule;
    private final QueryRunner.Request request;
    private final TransactionHandle transaction;
    private final SoleTask.@Nullable Join join;
    private final Map<Schedule.Slot, QueryProfile.TaskProfile> profiles = new ConcurrentHashMap<>();
    private final List<CompletableFuture<Void>> started = new CopyOnWriteArrayList<>();
    private final Map<Address, List<Schedule.Slot>> remoteTasks = new HashMap<>();

    Dispatch(
            Transport transport,
            RemotePlans remote,
            QueryRun run,
            QueryRunner.Request request,
            @Nullable SoleTask sole) {
        this.transport = transport;
        this.remote = remote;
        this.run = run;
        this.request = request;
        schedule = run.schedule();
        transaction = sole != null ? sole.handle() : request.scope().handle();
        join = sole != null ? sole.join() : null;
    }

    Map<Integer, QueryProfile.FragmentProfile> run(BatchSink sink) {
        try (var _ = request.scope().cancellation().subscribe(run.cancellation()::cancel)) {
            return runAll(sink);
        }
    }

    private Map<Integer, QueryProfile.FragmentProfile> runAll(BatchSink sink) {
        Cancellation cancellation = run.cancellation();
        Schedule.Slot result = schedule.slots().getLast();
        try {
            startSenders(schedule.slots().subList(0, schedule.slots().size() - 1));
            profiles.put(result, run.runResult(result, this::produce, sink));
        } catch (RuntimeException | Error e) {
            cancellation.cancel(SqlError.from(e));
        }
        CompletableFuture<Void> all = Parallel.allOf(started);
        if (!all.isDone() && !cancellation.isCancelled() && !schedule.hasEffects()) {
            stopSpareTasks(all);
        } else {
            cancellation.onCancel(reason -> stopRemoteTasks(reason.report()));
            all.join();
            cancellation.check();
        }
        return profilesByFragment();
    }

    private void startSenders(List<Schedule.Slot> senders) {
        Map<Integer, List<Runnable>> localTasks = new LinkedHashMap<>();
        for (Schedule.Slot slot : senders) {
            if (slot.host().equals(schedule.coordinator())) {
                localTasks
                        .computeIfAbsent(slot.fragment(), _ -> new ArrayList<>())
                        .add(() -> runHere(slot));
            } else {
                remoteTasks.computeIfAbsent(slot.node(), _ -> new ArrayList<>()).add(slot);
            }
        }
        localTasks
                .entrySet()
                .removeIf(tasks -> run.tryInline(tasks.getKey(), tasks.getValue(), this::start));
        List<Runnable> waits = new ArrayList<>(0);
        try {
            if (!remoteTasks.isEmpty()) {
                openOnReceivers();
                remoteTasks.forEach(
                        (node, tasks) ->
                                startRemotely(
                                        node, tasks, isAnsweredSoon(tasks) ? waits::add : null));
            }
            localTasks.values().forEach(tasks -> tasks.forEach(this::start));
        } finally {
            waits.forEach(Runnable::run);
        }
    }

    private boolean isAnsweredSoon(List<Schedule.Slot> tasks) {
        return run.repliesWithRows(tasks) && !run.listens(tasks.getFirst());
    }

    private void start(Runnable task) {
        started.add(Parallel.start(task, run.cancellation()));
    }

    private void openOnReceivers() {
        List<Address> receivers = new ArrayList<>(0);
        remoteTasks.forEach(
                (node, tasks) -> {
                    if (Lists.any(tasks, run::listens)) {
                        receivers.add(node);
                    }
                });
        Parallel.run(
                receivers.size(),
                index -> transport.call(receivers.get(index), new Exchange.OpenQuery(schedule)),
                run.cancellation());
    }

    private void runHere(Schedule.Slot task) {
        if (task.node().equals(schedule.coordinator())) {
            profiles.put(task, run.run(task, this::produce));
            return;
        }
        RunTasks request = new RunTasks(schedule, null, transaction, List.of(task), false, run);
        profiles.put(task, transport.call(task.node(), request).profiles().getFirst());
    }

    /// The tasks count as ended before their last rows wake the reader, which then has nothing to wait for.
    private void startRemotely(Address node, List<Schedule.Slot> tasks, @Nullable Executor waiter) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        if (join != null) {
            join.beforeSending();
        }
        CompletableFuture<RunTasks.Finished> reply =
                remote.start(
                        node,
                        new RunTasks(schedule, null, transaction, tasks, join != null, null),
                        waiter);
        started.add(ended);
        var _ =
                reply.thenAccept(finished -> take(finished, tasks, ended))
                        .exceptionally(failure -> fail(failure, ended));
    }

    private void take(
            RunTasks.Finished finished, List<Schedule.Slot> tasks, CompletableFuture<Void> ended) {
        if (finished.refusal() == RunTasks.Refusal.NOT_JOINED) {
            Thread.startVirtualThread(() -> restartUnjoined(tasks.getFirst().group(), ended));
            return;
        }
        for (int i = 0; i < tasks.size(); i++) {
            profiles.put(tasks.get(i), finished.profiles().get(i));
        }
        ended.complete(null);
        if (finished.lastRows() != null) {
            run.takeLastRows(tasks, finished.lastRows());
        }
    }

    private void restartUnjoined(int group, CompletableFuture<Void> ended) {
        requireNonNull(join).refused();
        run.cancellation().cancel(LeadershipErrors.notLeading(group));
        ended.complete(null);
    }

    /// Off the event loop, since anything may listen for a cancellation.
    private @Nullable Void fail(Throwable failure, CompletableFuture<Void> ended) {
        Thread.startVirtualThread(
                () -> {
                    run.cancellation().cancel(SqlError.from(failure));
                    ended.complete(null);
                });
        return null;
    }

    /// The result is whole and nothing is written, so what these tasks do or fail at is no matter.
    private void stopSpareTasks(CompletableFuture<Void> all) {
        if (!remoteTasks.isEmpty()) {
            all.copy().completeOnTimeout(null, GRACE_MILLIS, TimeUnit.MILLISECONDS).join();
        }
        if (!all.isDone()) {
            run.stop();
            stopRemoteTasks(null);
        }
        all.join();
    }

    /// A node that this does not reach stops when it next asks whether the query is wanted.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void stopRemoteTasks(SqlError.@Nullable Report reason) {
        Exchange.StopQuery stop = new Exchange.StopQuery(schedule.id(), reason);
        for (Address node : remoteTasks.keySet()) {
            Parallel.start(() -> transport.call(node, stop), run.cancellation());
        }
    }

    private boolean produce(PlanNode node, RowConsumer demand, Task task) {
        return switch (node) {
            case PlanNode.SessionRows rows -> read(rows, demand, task);
            case PlanNode.LockInTurn locks ->
                    RowLocker.produce(locks, request.scope(), demand.sink(0), task);
            case PlanNode.Materialize step -> materialize(step, demand, task);
            default -> throw new IllegalArgumentException("a coordinator cannot run " + node);
        };
    }

    private boolean materialize(PlanNode.Materialize step, RowConsumer demand, Task task) {
        try (Spool rows = new Spool(task.query().workspace())) {
            BatchSink keep =
                    batch -> {
                        rows.add(batch.copy());
                        return true;
                    };
            task.produce(step.input(), RowConsumer.serial(keep));
            if (step.relocates()) {
                request.scope().relocateRows();
            }
            return rows.replay(task.paced(demand.sink(0)));
        }
    }

    private boolean read(PlanNode.SessionRows rows, RowConsumer demand, Task task) {
        NonEmptySink sink = new NonEmptySink(task.paced(demand.sink(0)));
        request.sources().read(rows.source(), sink);
        return sink.wantsMore();
    }

    private Map<Integer, QueryProfile.FragmentProfile> profilesByFragment() {
        Map<Integer, QueryProfile.FragmentProfile> fragments = new HashMap<>();
        for (Fragment fragment : schedule.fragments()) {
            List<QueryProfile.TaskProfile> tasks = new ArrayList<>();
            for (Schedule.Slot slot : schedule.slotsOf(fragment.id())) {
                Optional.ofNullable(profiles.get(slot)).ifPresent(tasks::add);
            }
            fragments.put(
                    fragment.id(),
                    new QueryProfile.FragmentProfile(tasks, run.destinationNodes(fragment.id())));
        }
        return fragments;
    }
}

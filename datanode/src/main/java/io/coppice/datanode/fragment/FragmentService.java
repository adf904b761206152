package io.coppice.datanode.fragment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.coppice.cluster.commit.TransactionHandle;
import io.coppice.cluster.task.BorrowShard;
import io.coppice.cluster.task.RunTasks;
import io.coppice.datanode.access.Storage;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.exec.TaskHost;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Exchange;
import io.coppice.transport.exchange.QueryRun;
import io.coppice.transport.exchange.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// Answers [RunTasks] and [BorrowShard].
public final class FragmentService implements AutoCloseable {
    private final Storage storage;
    private final Exchange exchange;
    private final Cache<UUID, List<Fragment>> plans =
            Caffeine.newBuilder()
                    .maximumSize(2000)
                    .expireAfterAccess(Duration.ofMinutes(10))
                    .softValues()
                    .build();

    public FragmentService(Transport transport, Storage storage, SpillFolder spillFolder) {
        this.storage = storage;
        exchange = new Exchange(transport, spillFolder);
        transport.handle(RunTasks.class, this::answer);
        transport.handleDirect(
                BorrowShard.class,
                request -> hostOf(request.transaction(), request.task(), request.cancellation()));
    }

    @Override
    public void close() {
        exchange.close();
    }

    private RunTasks.Finished answer(RunTasks request) {
        if (request.shared() != null) {
            return runAll(request, request.shared(), null);
        }
        Schedule schedule = withPlan(request);
        if (schedule == null) {
            return RunTasks.Finished.refusing(RunTasks.Refusal.UNKNOWN_PLAN);
        }
        int group = request.tasks().getFirst().group();
        if (request.joins() && !storage.tryJoin(group, request.transaction().id())) {
            return RunTasks.Finished.refusing(RunTasks.Refusal.NOT_JOINED);
        }
        return exchange.with(
                schedule,
                run ->
                        runAll(
                                request,
                                run,
                                run.repliesWithRows(request.tasks())
                                        ? new CopyOnWriteArrayList<>()
                                        : null));
    }

    private @Nullable Schedule withPlan(RunTasks request) {
        Schedule schedule = request.schedule();
        if (request.plan() == null) {
            return schedule;
        }
        if (!schedule.fragments().isEmpty()) {
            plans.put(request.plan(), schedule.fragments());
            return schedule;
        }
        List<Fragment> kept = plans.getIfPresent(request.plan());
        return kept == null ? null : schedule.withFragments(kept);
    }

    /// @param lastRows gets those for the reply, unless it is null
    private RunTasks.Finished runAll(
            RunTasks request, QueryRun run, @Nullable List<Batch> lastRows) {
        QueryProfile.TaskProfile[] profiles = new QueryProfile.TaskProfile[request.tasks().size()];
        IntConsumer task =
                index -> {
                    Schedule.Slot slot = request.tasks().get(index);
                    TaskHost host = hostOf(request.transaction(), slot, run.cancellation());
                    profiles[index] =
                            lastRows == null
                                    ? run.run(slot, host)
                                    : run.run(slot, host, lastRows::add);
                };
        if (lastRows == null) {
            Parallel.run(profiles.length, task, run.cancellation());
        } else {
            Parallel.runInTurn(profiles.length, task, run.cancellation());
        }
        return new RunTasks.Finished(List.of(profiles), lastRows, null);
    }

    private TaskHost hostOf(
            TransactionHandle transaction, Schedule.Slot task, Cancellation cancellation) {
        return new ShardHost(
                storage,
                new Storage.Site(transaction, task.group(), task.shardIndex(), cancellation));
    }
}

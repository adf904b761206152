package io.coppice.transport.exchange;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.vector.Batch;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A node's running queries, as other nodes reach them.
public final class Exchange implements AutoCloseable {
    private static final Duration ORPHAN_CHECK_INTERVAL = Duration.ofSeconds(1);

    /// Makes a host ready for rows. Once it has answered, a query that it does not know is over.
    public record OpenQuery(Schedule schedule) implements Request<Done> {}

    /// @param reason null if the result is complete, and the tasks are merely not needed
    public record StopQuery(UUID query, SqlError.@Nullable Report reason)
            implements Request<Done> {}

    record PartitionBatch(int partition, Batch rows) {}

    /// The reply says whether more rows are wanted.
    record Deliver(UUID query, int fragment, List<PartitionBatch> batches, boolean last)
            implements Request<Boolean> {}

    /// Rows for one turn of [Shuffles]. The reply is as for [Deliver].
    record Shuffle(
            UUID query,
            int fragment,
            long turn,
            boolean toAll,
            List<PartitionBatch> batches,
            boolean last)
            implements Request<Boolean> {}

    record FilterFor(UUID query, int fragment, @Nullable RuntimeFilter filter)
            implements Request<Done> {}

    record IsQueryWanted(UUID query) implements Request<Boolean> {}

    private final Transport transport;
    private final SpillFolder spillFolder;
    private final Map<UUID, QueryRun> runs = new ConcurrentHashMap<>();

    /// Those whose tasks have not come yet, so that nobody else will close them.
    private final Set<UUID> waiting = ConcurrentHashMap.newKeySet();

    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

    @SuppressWarnings("FutureReturnValueIgnored") // The watchdog runs until it is shut down.
    public Exchange(Transport transport, SpillFolder spillFolder) {
        this.transport = transport;
        this.spillFolder = spillFolder;

        transport.handle(OpenQuery.class, this::prepare);
        transport.handle(StopQuery.class, this::stop);
        transport.handle(Deliver.class, this::deliver);
        transport.handle(Shuffle.class, this::shuffle);
        transport.handle(FilterFor.class, this::takeFilter);
        transport.handle(IsQueryWanted.class, request -> isWanted(request.query()));
        long millis = ORPHAN_CHECK_INTERVAL.toMillis();
        watchdog.scheduleWithFixedDelay(this::stopOrphans, millis, millis, TimeUnit.MILLISECONDS);
    }

    /// Does `work` with this node's part of a query, and then frees all that it holds.
    public <T> T with(Schedule schedule, Function<QueryRun, T> work) {
        waiting.remove(schedule.id());
        try (QueryRun run = open(schedule)) {
            return work.apply(run);
        } finally {
            runs.remove(schedule.id());
        }
    }

    @Override
    public void close() {
        watchdog.shutdown();
        SqlError reason = SqlError.of(SqlState.ADMIN_SHUTDOWN, "this node is shutting down");
        runs.values().forEach(run -> run.cancellation().cancel(reason));
    }

    private QueryRun open(Schedule schedule) {
        return runs.computeIfAbsent(
                schedule.id(), _ -> new QueryRun(schedule, transport, spillFolder));
    }

    private Done prepare(OpenQuery request) {
        open(request.schedule());
        waiting.add(request.schedule().id());
        return Done.DONE;
    }

    private boolean deliver(Deliver request) {
        QueryRun run = runs.get(request.query());
        return run != null && run.deliver(request.fragment(), request.batches(), request.last());
    }

    private boolean shuffle(Shuffle request) {
        QueryRun run = runs.get(request.query());
        return run != null && run.shuffles().deliver(request);
    }

    private Done takeFilter(FilterFor request) {
        QueryRun run = runs.get(request.query());
        if (run != null) {
            run.takeFilter(request.fragment(), request.filter());
        }
        return Done.DONE;
    }

    private boolean isWanted(UUID query) {
        QueryRun run = runs.get(query);
        return run != null && !run.cancellation().isCancelled();
    }

    private Done stop(StopQuery request) {
        QueryRun run = runs.get(request.query());
        if (run == null) {
            return Done.DONE;
        }
        if (request.reason() == null) {
            run.stop();
        } else {
            run.cancellation().cancel(request.reason().toError());
        }
        return Done.DONE;
    }

    /// Ends what a coordinator left behind: it died, or its word to stop overtook the tasks.
    private void stopOrphans() {
        runs.forEach(
                (query, run) -> {
                    Address coordinator = run.schedule().coordinator();
                    if (coordinator.equals(transport.address()) || isWantedBy(coordinator, query)) {
                        return;
                    }
                    run.cancellation().cancel(lostContact(coordinator));
                    if (waiting.remove(query)) {
                        runs.remove(query);
                        run.close();
                    }
                });
    }

    private static SqlError lostContact(Address coordinator) {
        return SqlError.of(
                SqlState.CONNECTION_FAILURE, "lost contact with coordinator %s", coordinator);
    }

    private boolean isWantedBy(Address coordinator, UUID query) {
        try {
            return transport.call(coordinator, new IsQueryWanted(query));
        } catch (SqlError unreachable) {
            return false;
        }
    }
}

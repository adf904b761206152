package io.coppice.datanode.fragment;

import io.coppice.cluster.task.RunTasks;
import io.coppice.datanode.access.Storage;
import io.coppice.engine.exec.Parallel;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.transport.Transport;
import io.coppice.transport.exchange.Exchange;
import io.coppice.transport.exchange.QueryRun;
import io.coppice.transport.exchange.Schedule;
import java.util.List;

/// Answers [RunTasks].
public final class FragmentService implements AutoCloseable {
    private final Storage storage;
    private final Exchange exchange;

    public FragmentService(Transport transport, Storage storage, SpillFolder spillFolder) {
        this.storage = storage;
        exchange = new Exchange(transport, spillFolder);
        transport.handle(RunTasks.class, this::answer);
    }

    @Override
    public void close() {
        exchange.close();
    }

    private RunTasks.Finished answer(RunTasks request) {
        return request.shared() != null
                ? runAll(request, request.shared())
                : exchange.with(request.schedule(), run -> runAll(request, run));
    }

    private RunTasks.Finished runAll(RunTasks request, QueryRun run) {
        QueryProfile.TaskProfile[] profiles = new QueryProfile.TaskProfile[request.tasks().size()];
        Parallel.run(
                profiles.length,
                index -> {
                    Schedule.Slot slot = request.tasks().get(index);
                    Storage.Site site =
                            new Storage.Site(
                                    request.transaction(),
                                    slot.group(),
                                    slot.shardIndex(),
                                    run.cancellation());
                    profiles[index] = run.run(slot, new ShardHost(storage, site));
                },
                run.cancellation());
        return new RunTasks.Finished(List.of(profiles));
    }
}

package io.coppice.coordinator.dispatch;

import io.coppice.engine.plan.DistributedPlan;
import io.coppice.engine.spill.MemoryBudget;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.spill.Spool;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/// The rows that the stages of one statement have given, for the plans that follow them.
final class StageResults implements AutoCloseable {
    /// Runs a plan to its end.
    interface Runner {
        void run(DistributedPlan plan, SessionSources sources, BatchSink sink);
    }

    private final QueryRunner.Request request;
    private final Workspace workspace;
    private final Map<String, Spool> byName = new ConcurrentHashMap<>();

    StageResults(QueryRunner.Request request, SpillFolder spillFolder) {
        this.request = request;
        MemoryBudget budget = MemoryBudget.OF_THIS_JVM;
        workspace = new Workspace(budget, budget.limitBytes() / 8, spillFolder);
    }

    /// All runs write under the statement's one number, so they see none of each other's rows and its constraints
    /// wait for the last. The statements of the functions that they call have higher numbers.
    void run(DistributedPlan.Stage stage, Runner runner) {
        Spool result = new Spool(workspace);
        BatchSink keep =
                batch -> {
                    result.add(batch.copy());
                    return true;
                };
        Consumer<SessionSources> once =
                sources -> {
                    runner.run(stage.plan(), sources, keep);
                    request.scope().relocateRows();
                };
        String driver = stage.driver();
        if (driver == null) {
            once.accept(this::read);
        } else {
            read(
                    driver,
                    batch -> {
                        for (int place = 0; place < batch.size(); place++) {
                            once.accept(
                                    with(
                                            driver,
                                            new BatchBuffer().gather(batch, new int[] {place}, 1)));
                        }
                        return true;
                    });
        }
        byName.put(stage.name(), result);
    }

    private SessionSources with(String driver, Batch row) {
        return (name, sink) -> {
            if (name.equals(driver)) {
                sink.accept(row);
            } else {
                read(name, sink);
            }
        };
    }

    /// See [SessionSources].
    void read(String name, BatchSink sink) {
        Spool rows = byName.get(name);
        if (rows == null) {
            request.sources().read(name, sink);
        } else {
            rows.replay(sink);
        }
    }

    @Override
    public void close() {
        workspace.close();
    }
}

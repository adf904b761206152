package io.coppice.engine.exec;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Environment;
import io.coppice.engine.spill.MemoryBudget;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.spill.Workspace;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/// What the tasks of one query in one JVM have in common.
public final class QueryContext implements AutoCloseable {
    private static final String OPERATOR_MEMORY = "coppice.operator_memory_kb";

    private final Bindings bindings;
    private final Cancellation cancellation;
    private final boolean timed;
    private final boolean inOneProcess;
    private final Workspace workspace;
    private final Map<Object, CompletableFuture<Object>> shared = new ConcurrentHashMap<>();

    /// @param timed whether to count and time every plan node, as EXPLAIN ANALYZE needs
    /// @param inOneProcess whether all its tasks are here
    public QueryContext(
            Bindings bindings,
            Cancellation cancellation,
            boolean timed,
            boolean inOneProcess,
            SpillFolder spillFolder) {
        this.bindings = bindings;
        this.cancellation = cancellation;
        this.timed = timed;
        this.inOneProcess = inOneProcess;
        TimeSlice.noteArrival();
        MemoryBudget budget = MemoryBudget.OF_THIS_JVM;
        long limitKb =
                Long.parseLong(
                        bindings.environment().settings().getOrDefault(OPERATOR_MEMORY, "0"));
        // Arrays double as they grow, so one operator must stay well inside the budget.
        workspace =
                new Workspace(
                        budget, limitKb > 0 ? limitKb << 10 : budget.limitBytes() / 3, spillFolder);
    }

    public Bindings bindings() {
        return bindings;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public boolean timed() {
        return timed;
    }

    boolean inOneProcess() {
        return inOneProcess;
    }

    public Workspace workspace() {
        return workspace;
    }

    /// Whether the optimization of that name, as in `coppice.enable_NAME`, is on.
    public boolean enabled(String optimization) {
        Environment environment = bindings.environment();
        return environment.settings().isEmpty()
                || environment.enabled("coppice.enable_" + optimization, true);
    }

    /// What the first task to ask makes; the others wait for it. If making fails, the query is
    /// cancelled, and that ends their wait.
    <T> T once(Object key, Class<T> type, Supplier<T> make) {
        CompletableFuture<Object> mine = new CompletableFuture<>();
        CompletableFuture<Object> earlier = shared.putIfAbsent(key, mine);
        if (earlier == null) {
            mine.complete(make.get());
        }
        return type.cast(cancellation.await(earlier == null ? mine : earlier));
    }

    @Override
    public void close() {
        workspace.close();
    }
}

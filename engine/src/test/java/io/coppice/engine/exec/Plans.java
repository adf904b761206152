package io.coppice.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.expr.Bindings;
import io.coppice.engine.function.Environment;
import io.coppice.engine.plan.Fragment;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.plan.QueryProfile;
import io.coppice.engine.plan.Routing;
import io.coppice.engine.plan.Site;
import io.coppice.engine.prune.ScanHints;
import io.coppice.engine.spill.SpillFolder;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Rows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/// Runs plan nodes over tables in memory, which it deals out to all threads in small batches.
final class Plans implements TaskHost, TaskHost.Inputs {
    private final Map<String, Batch> tables = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private int drivers = 1;
    private long spilledBytes;

    PlanNode table(List<SqlType> types, List<Object[]> rows) {
        String name = "t" + tables.size();
        tables.put(name, Batch.ofRows(types, rows));
        return new PlanNode.SessionRows(name, types);
    }

    /// One thread or three, with ample memory or next to none.
    Plans underRandomConditions(Random random) {
        drivers = random.nextBoolean() ? 1 : 3;
        return random.nextInt(3) == 0 ? withLittleMemory() : this;
    }

    Plans withLittleMemory() {
        settings.put("coppice.operator_memory_kb", "8");
        return this;
    }

    long spilledBytes() {
        return spilledBytes;
    }

    List<List<Object>> run(PlanNode root) {
        Environment environment = new Environment("UTC", 0, 0, "", "", settings, null);
        SpillFolder folder = new SpillFolder(Path.of("target", "spill"), _ -> {});
        List<List<Object>> rows = new ArrayList<>();
        try (QueryContext query =
                new QueryContext(
                        new Bindings(environment, List.of()),
                        new Cancellation(),
                        true,
                        true,
                        folder)) {
            Fragment fragment = new Fragment(0, root, new Site.Coordinator(), new Routing.Gather());
            Task task = new Task(fragment, query, this, this, drivers);
            task.produce(
                    root,
                    RowConsumer.locked(
                            drivers,
                            batch -> {
                                assertThat(batch.size()).isPositive();
                                for (int row = 0; row < batch.size(); row++) {
                                    rows.add(Arrays.asList(batch.row(row)));
                                }
                                return true;
                            }));
            spilledBytes =
                    task.profile().stream().mapToLong(QueryProfile.NodeProfile::spilledBytes).sum();
        }
        return rows;
    }

    /// The rows as text, sorted, for results that have no order.
    static List<String> bag(Collection<? extends List<?>> rows) {
        return rows.stream().map(Object::toString).sorted().toList();
    }

    @Override
    public boolean produce(PlanNode node, RowConsumer consumer, Task task) {
        Batch all = tables.get(((PlanNode.SessionRows) node).source());
        AtomicInteger next = new AtomicInteger();
        AtomicBoolean wanted = new AtomicBoolean(true);
        Parallel.run(
                consumer.drivers(),
                driver -> {
                    BatchBuffer reused = new BatchBuffer();
                    for (int from = next.getAndAdd(97);
                            from < all.size() && wanted.get();
                            from = next.getAndAdd(97)) {
                        int[] rows = Rows.range(from, Math.min(all.size(), from + 97));
                        if (!consumer.sink(driver).accept(reused.gather(all, rows, rows.length))) {
                            wanted.set(false);
                        }
                    }
                },
                task.query().cancellation());
        return wanted.get();
    }

    @Override
    public boolean receive(PlanNode.Receive node, ScanHints hints, BatchSink sink) {
        throw new AssertionError("these plans have one fragment");
    }

    @Override
    public void decline(PlanNode.Receive node) {}

    @Override
    public boolean isBroadcast(PlanNode.Receive node) {
        return false;
    }

    @Override
    public TaskHost.Share shuffle(PlanNode.Shuffle node, Consumer<BatchSink> rows) {
        throw new AssertionError("these plans have one task");
    }
}

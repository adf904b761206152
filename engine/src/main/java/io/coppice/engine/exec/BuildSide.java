package io.coppice.engine.exec;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.join.JoinProber;
import io.coppice.engine.join.JoinTable;
import io.coppice.engine.plan.JoinKind;
import io.coppice.engine.plan.PlanNode;
import io.coppice.engine.prune.KeyFilter;
import io.coppice.engine.spill.HashPartitions;
import io.coppice.engine.spill.Workspace;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuffer;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.engine.vector.BatchSink;
import io.coppice.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Collects a join's build rows: in memory, or once they outgrow it, in partitions on disk.
final class BuildSide implements BatchSink, AutoCloseable {
    /// The index, the chains and the key filters, roughly.
    private static final int TABLE_BYTES_PER_ROW = 48;

    private final PlanNode.Join join;
    private final List<SqlType> types;
    private final Bindings bindings;
    private final Workspace workspace;
    private final Workspace.Reservation memory;
    private final UnaryOperator<Batch> keys;
    private final int depth;
    private BatchBuilder rows;
    private @Nullable HashPartitions spilled;
    private final List<JoinTable> tables = new ArrayList<>();
    private final Map<Integer, KeyFilter> filters = new ConcurrentHashMap<>();
    private boolean hasRows;
    private boolean hasNullKey;

    /// @param depth how often these rows have been partitioned
    BuildSide(PlanNode.Join join, Task task, int depth) {
        this.join = join;
        this.depth = depth;
        types = join.build().types();
        workspace = task.workspace();
        memory = workspace.reserve();
        bindings = task.bindings();
        keys = projectionOf(join.keys());
        rows = new BatchBuilder(types);
    }

    @Override
    public boolean accept(Batch batch) {
        hasRows = true;
        if (join.kind() == JoinKind.MARK_IN) {
            Vector key = keys.apply(batch).column(0);
            hasNullKey |= IntStream.range(0, batch.size()).anyMatch(key::isNull);
        }
        if (spilled != null) {
            spilled.add(batch, keys.apply(batch));
            return true;
        }
        rows.append(batch);
        long bytes =
                rows.retainedBytes()
                        + (long) rows.size()
                                * TABLE_BYTES_PER_ROW
                                * Math.max(1, join.alternatives().size());
        if (join.keys().isEmpty() || depth == HashPartitions.MAX_DEPTH) {
            memory.require(
                    bytes,
                    join.keys().isEmpty()
                            ? "The inner side of a join without an equality"
                            : "One key of a join");
        } else if (!memory.tryHold(bytes)) {
            spill();
        }
        return true;
    }

    /// Ends the collecting. From here on any thread may read.
    BuildSide finish() {
        if (spilled == null) {
            Batch all = rows.build();
            for (List<PlanNode.Join.Key> keySet : join.keySets()) {
                Batch values =
                        (join.alternatives().isEmpty() ? keys : projectionOf(keySet)).apply(all);
                tables.add(
                        new JoinTable(
                                tables.isEmpty() ? all : tables.getFirst().rows(), values, keySet));
            }
        }
        return this;
    }

    /// One for each of the join's sets of keys; none if the rows are on disk.
    List<JoinTable> tables() {
        return tables;
    }

    boolean matchesNothing() {
        return spilled == null && !Lists.any(tables, table -> !table.matchesNothing());
    }

    HashPartitions partitions() {
        return requireNonNull(spilled);
    }

    KeyFilter filterOn(int key) {
        return filters.computeIfAbsent(key, tables.getFirst()::filterOn);
    }

    JoinProber.BuildFacts facts() {
        return new JoinProber.BuildFacts(hasRows, hasNullKey);
    }

    int depth() {
        return depth;
    }

    @Override
    public void close() {
        memory.close();
        if (spilled != null) {
            spilled.close();
        }
    }

    private UnaryOperator<Batch> projectionOf(List<PlanNode.Join.Key> keySet) {
        return Evaluators.projection(Lists.map(keySet, PlanNode.Join.Key::build), bindings);
    }

    private void spill() {
        spilled = new HashPartitions(workspace, types, depth);
        Batch held = rows.build();
        rows = new BatchBuilder(types);
        new BatchBuffer().emit(held, null, held.size(), this);
        memory.close();
    }
}

package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.expr.Bindings;
import io.coppice.engine.expr.Evaluators;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Finds the partition that takes a key, for one thread.
public final class PartitionFinder {
    private final PartitionDirectory directory;
    private final UnaryOperator<@Nullable Object[]> keyOfInputs;

    public PartitionFinder(Table partitioned) {
        Partitioning partitioning = requireNonNull(partitioned.partitioning());
        directory = PartitionDirectory.of(partitioned);
        keyOfInputs =
                partitioning.expressions().isEmpty()
                        ? inputs -> inputs
                        : evaluator(partitioned, partitioning);
    }

    private static UnaryOperator<@Nullable Object[]> evaluator(
            Table table, Partitioning partitioning) {
        List<Integer> ids = partitioning.inputIds();
        List<SqlType> inputTypes = Lists.map(ids, id -> table.column(id).type());
        UnaryOperator<Batch> keys =
                Evaluators.projection(
                        Lists.map(partitioning.keys(table), key -> key.over(ids)), Bindings.NONE);
        return inputs ->
                keys.apply(Batch.ofRows(inputTypes, Collections.singletonList(inputs))).row(0);
    }

    /// The types of the key's parts.
    public List<SqlType> types() {
        return directory.types();
    }

    /// @param inputs a row's values of [Partitioning#inputIds]
    public @Nullable Object[] keyOf(@Nullable Object[] inputs) {
        return keyOfInputs.apply(inputs);
    }

    /// Whether the row with these values of [Partitioning#inputIds] belongs in a partition.
    public boolean sendsTo(long partition, @Nullable Object[] inputs) {
        return find(keyOf(inputs)).orElse(0) == partition;
    }

    /// @param key the boxed values of the key's parts
    public OptionalLong find(@Nullable Object[] key) {
        return directory.find(key);
    }

    /// See [PartitionDirectory#overlapping].
    public OptionalLong overlapping(Partitioning.Bound bound) {
        return directory.overlapping(bound);
    }

    /// See [PartitionDirectory#compare].
    public int compare(List<Partitioning.Edge> left, List<Partitioning.Edge> right) {
        return directory.compare(left, right);
    }
}

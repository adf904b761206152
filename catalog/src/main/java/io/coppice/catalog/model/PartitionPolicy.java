package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.function.builtin.BucketFunctions;
import io.coppice.engine.function.builtin.TimeArithmetic;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.Times;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// When a table that is partitioned by time gains and loses partitions. Keys of every type count as UTC.
///
/// @param key the partition key, a date or a timestamp
/// @param interval the width of the partitions that rows make; null if they make none
/// @param retention null if partitions stay
public record PartitionPolicy(
        Column key, @Nullable Interval interval, @Nullable Interval retention) {
    public static final String INTERVAL = "partition_interval";
    public static final String RETENTION = "retention";

    public static Optional<PartitionPolicy> of(Table table) {
        Partitioning partitioning = table.partitioning();
        if (partitioning == null
                || !(table.options().containsKey(INTERVAL)
                        || table.options().containsKey(RETENTION))) {
            return Optional.empty();
        }
        return Optional.of(
                new PartitionPolicy(
                        table.column(partitioning.columnIds().getFirst()),
                        parse(table.options().get(INTERVAL)),
                        parse(table.options().get(RETENTION))));
    }

    public static boolean makesPartitions(Table table) {
        return table.partitioning() != null && table.options().containsKey(INTERVAL);
    }

    private static @Nullable Interval parse(@Nullable String text) {
        return text == null ? null : (Interval) SqlType.INTERVAL.parse(text, TextContext.UTC);
    }

    /// The first key of the interval that has this one.
    public long startOf(long value) {
        return fromTimestamp(BucketFunctions.start(requireNonNull(interval), toTimestamp(value)));
    }

    /// The first key of the next interval.
    public long endOf(long value) {
        long start = toTimestamp(startOf(value));
        return fromTimestamp(TimeArithmetic.addToTimestamp(start, requireNonNull(interval)));
    }

    public boolean isFinite(long value) {
        return isDate() ? Times.isFiniteDate(value) : Times.isFiniteTimestamp(value);
    }

    /// Whether every key that a partition can take is older than the retention.
    public boolean hasExpired(Partitioning.Partition partition, long now) {
        return retention != null
                && partition.bound() instanceof Partitioning.Bound.Range(_, var to)
                && to.getFirst().value() != null
                && to.getFirst().value().value() instanceof Long end
                && end <= fromTimestamp(TimeArithmetic.subtractFromTimestamp(now, retention));
    }

    public long toTimestamp(long value) {
        return isDate() ? Times.startOfDay(value) : value;
    }

    private long fromTimestamp(long timestamp) {
        return isDate() ? Times.dateOf(timestamp) : timestamp;
    }

    private boolean isDate() {
        return key.type().equals(SqlType.DATE);
    }
}

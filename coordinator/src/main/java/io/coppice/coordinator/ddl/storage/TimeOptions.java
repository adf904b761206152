package io.coppice.coordinator.ddl.storage;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.PartitionPolicy;
import io.coppice.catalog.model.Partitioning;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.builtin.BucketFunctions;
import io.coppice.engine.types.DomainType;
import io.coppice.engine.types.Interval;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.Times;
import io.coppice.engine.types.TypeKind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The parameters of a [PartitionPolicy].
public record TimeOptions(DdlContext context) {
    private static final Set<TypeKind> KEY_KINDS =
            Set.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

    private static final Interval LONGEST = new Interval(1000 * 12, 0, 0);

    static boolean has(String name) {
        return name.equals(PartitionPolicy.INTERVAL) || name.equals(PartitionPolicy.RETENTION);
    }

    /// @param value null to reset it
    void change(long oid, String name, @Nullable String value) {
        if (value != null) {
            requireTimeRanges(context.table(oid), name);
            requireLength(name, value);
        }
        requireSound(context.edit(oid, draft -> draft.options.compute(name, (_, _) -> value)));
    }

    private static void requireTimeRanges(Table table, String name) {
        Partitioning partitioning = table.partitioning();
        if (partitioning == null
                || partitioning.strategy() != Partitioning.Strategy.RANGE
                || partitioning.columnIds().size() != 1
                || !partitioning.expressions().isEmpty()
                || !isTime(table.column(partitioning.columnIds().getFirst()).type())) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "%s needs a table that is partitioned by RANGE on one column of type date, timestamp or timestamptz",
                    name);
        }
    }

    private static boolean isTime(SqlType type) {
        return !(type instanceof DomainType) && KEY_KINDS.contains(type.kind());
    }

    /// A bare number would be seconds, and a retention of "30" would drop nearly every row.
    private static void requireLength(String name, String value) {
        Interval length = (Interval) SqlType.INTERVAL.parse(value, TextContext.UTC);
        if (value.strip().matches("[-+]?[\\d.]+")
                || length.months() < 0
                || length.days() < 0
                || length.micros() < 0
                || length.equals(Interval.ZERO)
                || length.compareTo(LONGEST) > 0) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "invalid value for %s: \"%s\"",
                            name,
                            value)
                    .hint(
                            "Give a positive interval with its unit, such as '30 days', of at most 1,000 years.");
        }
    }

    /// Refuses a table that could not make its partitions.
    public static void requireSound(Table table) {
        PartitionPolicy policy = PartitionPolicy.of(table).orElse(null);
        if (policy == null || policy.interval() == null) {
            return;
        }
        BucketFunctions.requireWidth(policy.interval());
        if (policy.key().type().equals(SqlType.DATE)) {
            BucketFunctions.requireWholeDays(policy.interval());
        }
        if (policy.interval().micros() % Times.MICROS_PER_MINUTE != 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "partition_interval must be whole minutes");
        }
        if (table.parent() != null) {
            throw SqlError.unsupported("partition_interval on a table that is itself a partition");
        }
        if (requireNonNull(table.partitioning()).hasDefault()) {
            throw SqlError.of(
                            SqlState.INVALID_OBJECT_DEFINITION,
                            "table \"%s\" cannot have both a partition_interval and a default partition",
                            table.name())
                    .detail("The default partition would take the rows that call for new ones.");
        }
    }
}

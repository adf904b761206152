package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Keys for which a table with a `partition_interval` has no partition yet. They travel in the error that ends
/// a write, and its coordinator makes the partitions and starts the statement again.
public record MissingPartitions(long table, Collection<Long> keys) {
    /// More than this comes of wrong dates, or of an interval that is too short.
    public static final int MAX_PER_STATEMENT = 1000;

    /// A client sees it only if the statement cannot start again.
    public SqlError toError(Table partitioned) {
        return partitioned
                .blame(
                        SqlError.of(
                                SqlState.MISSING_PARTITION,
                                "no partition of relation \"%s\" found for row",
                                partitioned.name()))
                .hint("A statement that has sent rows cannot make one. Insert the row by itself.")
                .with(
                        SqlError.Field.MISSING_KEYS,
                        Stream.concat(Stream.of(table), keys.stream())
                                .map(String::valueOf)
                                .collect(Collectors.joining(",")));
    }

    public static Optional<MissingPartitions> in(SqlError error) {
        if (error.state() != SqlState.MISSING_PARTITION) {
            return Optional.empty();
        }
        String listed = requireNonNull(error.report().fields().get(SqlError.Field.MISSING_KEYS));
        List<Long> numbers = Arrays.stream(listed.split(",")).map(Long::valueOf).toList();
        return Optional.of(
                new MissingPartitions(numbers.getFirst(), numbers.subList(1, numbers.size())));
    }

    public static SqlError tooMany(Table partitioned) {
        return SqlError.of(
                        SqlState.PROGRAM_LIMIT_EXCEEDED,
                        "a statement can make at most %d partitions of table \"%s\"",
                        MAX_PER_STATEMENT,
                        partitioned.name())
                .hint("Check the rows' dates, load them in steps, or widen partition_interval.");
    }
}

package io.coppice.catalog.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Estimates of a table's committed rows, for choosing plans. No answer may rest on them.
///
/// @param columns by id; a column may be missing
public record TableStatistics(long rows, Map<Integer, ColumnStatistics> columns) {
    public static final TableStatistics EMPTY = new TableStatistics(0, Map.of());

    /// `min` and `max` are boxed values, or null when not known.
    ///
    /// @param averageBytes of a value that is not null
    public record ColumnStatistics(
            double distinctValues,
            double nullFraction,
            @Nullable Object min,
            @Nullable Object max,
            double averageBytes) {}
}

package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.Numeric;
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
            double averageBytes) {
        private boolean resembles(ColumnStatistics old, double share) {
            double width = numberOf(old.max) - numberOf(old.min);
            return Math.abs(distinctValues - old.distinctValues) <= share * old.distinctValues
                    && Math.abs(nullFraction - old.nullFraction)
                            <= share * Math.min(old.nullFraction, 1 - old.nullFraction)
                    && Math.abs(numberOf(min) - numberOf(old.min)) <= share * width
                    && Math.abs(numberOf(max) - numberOf(old.max)) <= share * width;
        }

        /// Zero for a bound from which no range is estimated.
        private static double numberOf(@Nullable Object bound) {
            double number =
                    bound instanceof Number plain
                            ? plain.doubleValue()
                            : bound instanceof Numeric numeric ? numeric.toDouble() : 0;
            return Double.isFinite(number) ? number : 0;
        }
    }

    /// Whether no count or bound has moved by more than a share.
    public boolean resembles(TableStatistics old, double share) {
        return Math.abs(rows - old.rows) <= share * old.rows
                && columns.keySet().equals(old.columns.keySet())
                && columns.entrySet().stream()
                        .allMatch(
                                column ->
                                        column.getValue()
                                                .resembles(
                                                        requireNonNull(
                                                                old.columns.get(column.getKey())),
                                                        share));
    }
}

package io.coppice.planner.estimate;

import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/// A guess at the values of a column.
///
/// @param domain how many different values it had in `sourceRows`, before conditions on other columns
/// @param low the least value as a number, or NaN; `high` likewise
/// @param shardKey whether it is a table's distribution column
public record ColumnEstimate(
        double domain,
        double sourceRows,
        double nullFraction,
        double low,
        double high,
        double bytes,
        boolean shardKey) {
    private static final double VARIABLE_WIDTH_BYTES = 16;

    public ColumnEstimate {
        domain = Math.max(1, domain);
    }

    static ColumnEstimate unknown(SqlType type, double domain, double sourceRows) {
        return new ColumnEstimate(
                type.kind() == TypeKind.BOOL ? 2 : domain,
                sourceRows,
                0.05,
                Double.NaN,
                Double.NaN,
                type.kind().widthBytes() > 0 ? type.kind().widthBytes() : VARIABLE_WIDTH_BYTES,
                false);
    }

    static ColumnEstimate merged(List<ColumnEstimate> parts) {
        Function<ToDoubleFunction<ColumnEstimate>, DoubleSummaryStatistics> over =
                figure -> parts.stream().mapToDouble(figure).summaryStatistics();
        return new ColumnEstimate(
                Math.max(parts.size(), over.apply(ColumnEstimate::domain).getMax()),
                over.apply(ColumnEstimate::sourceRows).getSum(),
                over.apply(ColumnEstimate::nullFraction).getAverage(),
                over.apply(ColumnEstimate::low).getMin(),
                over.apply(ColumnEstimate::high).getMax(),
                over.apply(ColumnEstimate::bytes).getAverage(),
                false);
    }

    static double asNumber(@Nullable Object value) {
        return value instanceof Number number
                ? number.doubleValue()
                : value instanceof Numeric numeric ? numeric.toDouble() : Double.NaN;
    }

    /// After a condition on this column has kept a share of its values.
    ColumnEstimate narrowed(double share, double newLow, double newHigh) {
        return new ColumnEstimate(
                domain * share, sourceRows * share, 0, newLow, newHigh, bytes, shardKey);
    }

    ColumnEstimate withDomain(double values, double rows) {
        return new ColumnEstimate(values, rows, nullFraction, low, high, bytes, shardKey);
    }

    ColumnEstimate asShardKey(boolean key) {
        return new ColumnEstimate(domain, sourceRows, nullFraction, low, high, bytes, key);
    }
}

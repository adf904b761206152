package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column that is given a value, or the part of it that a path leads to: `address.lines[2]`.
public record ColumnTarget(Name column, List<Step> path) {
    public sealed interface Step {}

    public record Attribute(Name name) implements Step {}

    /// A run of subscripts, which applies as one.
    public record Subscripts(List<Expression> indexes) implements Step {}

    /// A run of subscripts of which some have a colon, so that all are ranges.
    public record Slices(List<Range> ranges) implements Step {}

    /// A bound that is left out is null.
    public record Range(@Nullable Expression lower, @Nullable Expression upper) {}

    public static ColumnTarget whole(Name column) {
        return new ColumnTarget(column, List.of());
    }

    public boolean isWhole() {
        return path.isEmpty();
    }
}

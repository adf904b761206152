package io.coppice.sql.ast;

import java.util.List;

/// A column that is given a value, or the part of it that a path leads to: `address.lines[2]`.
public record ColumnTarget(Name column, List<Step> path) {
    public sealed interface Step {}

    public record Attribute(Name name) implements Step {}

    /// A run of subscripts, which applies as one.
    public record Subscripts(List<Expression> indexes) implements Step {}

    public static ColumnTarget whole(Name column) {
        return new ColumnTarget(column, List.of());
    }

    public boolean isWhole() {
        return path.isEmpty();
    }
}

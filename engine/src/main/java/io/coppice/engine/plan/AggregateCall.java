package io.coppice.engine.plan;

import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// An aggregate over columns of the input.
///
/// @param signature one of the constants here, or that of a declared aggregate
/// @param filter a boolean column that chooses the rows, if any
/// @param type of the column produced: in the partial stage, the state's. It decides how `sum` adds
@Stored(fields = "signature arguments distinct filter order type")
public record AggregateCall(
        String signature,
        List<Integer> arguments,
        boolean distinct,
        @Nullable Integer filter,
        List<SortKey> order,
        SqlType type) {
    /// With no argument, `count(*)`.
    public static final String COUNT = "count";

    public static final String SUM = "sum";
    public static final String MIN = "min";
    public static final String MAX = "max";

    /// Some value that is not null, if the group has one.
    public static final String ANY_VALUE = "any_value";

    /// The engine's own aggregates. All others are declared.
    public static final Set<String> BUILT_IN = Set.of(COUNT, SUM, MIN, MAX, ANY_VALUE);

    public static AggregateCall of(String signature, List<Integer> arguments, SqlType type) {
        return new AggregateCall(signature, arguments, false, null, List.of(), type);
    }

    /// For one of the engine's own aggregates, the call that combines its results in `column`. Counts of
    /// nothing add up to null.
    public AggregateCall overResults(int column) {
        return of(signature.equals(COUNT) ? SUM : signature, List.of(column), type);
    }

    public boolean isBuiltIn() {
        return BUILT_IN.contains(signature);
    }
}

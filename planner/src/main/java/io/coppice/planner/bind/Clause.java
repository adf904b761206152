package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Query;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/// Where an expression stands, which decides what it may hold.
///
/// @param name as messages call it
/// @param windows those that the query's WINDOW clause defines
record Clause(String name, Set<Feature> allowed, List<Query.NamedWindow> windows) {
    enum Feature {
        SUBQUERIES,
        AGGREGATES,
        WINDOWS,
        SETS
    }

    /// A clause that is evaluated for each row, such as WHERE.
    static Clause plain(String name) {
        return of(name, Feature.SUBQUERIES);
    }

    static Clause of(String name, Feature... allowed) {
        return new Clause(name, Set.of(allowed), List.of());
    }

    static Clause output(List<Query.NamedWindow> windows) {
        return new Clause("SELECT", EnumSet.allOf(Feature.class), windows);
    }

    void require(Feature feature, int position) {
        if (allowed.contains(feature)) {
            return;
        }
        SqlError refusal =
                switch (feature) {
                    case SUBQUERIES ->
                            SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "cannot use subquery in %s",
                                    name.replaceFirst("s$", ""));
                    case AGGREGATES ->
                            SqlError.of(
                                    SqlState.GROUPING_ERROR,
                                    "aggregate functions are not allowed in %s",
                                    name);
                    case WINDOWS ->
                            SqlError.of(
                                    SqlState.WINDOWING_ERROR,
                                    "window functions are not allowed in %s",
                                    name);
                    case SETS ->
                            SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "set-returning functions are not allowed in %s",
                                    name);
                };
        throw refusal.at(position);
    }
}

package io.coppice.planner.bind;

import java.util.function.Function;

/// A name that WITH defines.
///
/// @param reader gives its rows to the scope that names it
/// @param hiddenColumns how many of its last columns `*` leaves out
record CommonTable(String name, Function<Scope, BoundQuery> reader, int hiddenColumns) {
    CommonTable(String name, Function<Scope, BoundQuery> reader) {
        this(name, reader, 0);
    }
}

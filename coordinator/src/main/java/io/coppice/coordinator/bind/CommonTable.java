package io.coppice.coordinator.bind;

import java.util.function.Function;

/// A name that WITH defines.
///
/// @param reader gives its rows to the scope that names it
record CommonTable(String name, Function<Scope, BoundQuery> reader) {}

/// The one way that rows move between the tasks of a query, in one JVM or across many.
///
/// Start reading at [QueryRun]. May depend on `transport` and on the engine.
@NullMarked
package io.coppice.transport.exchange;

import org.jspecify.annotations.NullMarked;

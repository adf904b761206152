/// A whole cluster in one JVM, for `coppice start`, the embedded JDBC URL, tests and benchmarks.
///
/// The only place where coordinators and datanodes meet.
@NullMarked
package io.coppice.cli.embedded;

import org.jspecify.annotations.NullMarked;

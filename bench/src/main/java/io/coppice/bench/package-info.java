/// Benchmarks that run Coppice and its peers in one go, check that their answers agree, and print ratios.
///
/// Start reading at [Bench]. They reach Coppice only through JDBC.
@NullMarked
package io.coppice.bench;

import org.jspecify.annotations.NullMarked;

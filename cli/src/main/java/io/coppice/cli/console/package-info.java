/// The SQL console, with psql's habits. It reaches a server only through the JDBC driver.
///
/// Start reading at [Console]. [Script] and [ConsoleConnection] also serve the regression runner.
@NullMarked
package io.coppice.cli.console;

import org.jspecify.annotations.NullMarked;

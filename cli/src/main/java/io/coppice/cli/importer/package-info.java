/// The console's `\import`: reads a file as people save them, and loads it with COPY, wholly or not at all.
/// What a file leaves in doubt is never guessed.
///
/// Start reading at [Import]. It reaches a server only through the JDBC driver.
@NullMarked
package io.coppice.cli.importer;

import org.jspecify.annotations.NullMarked;

/// The `jdbc:coppice:` driver. It gives pgjdbc Coppice's defaults, and needs nothing else of Coppice.
@NullMarked
package io.coppice.jdbc;

import org.jspecify.annotations.NullMarked;

/// Commands on what holds no rows: databases, schemas, views, sequences, types, functions and comments.
@NullMarked
package io.coppice.coordinator.ddl.object;

import org.jspecify.annotations.NullMarked;

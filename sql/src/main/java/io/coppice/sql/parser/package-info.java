/// Reads SQL text into a syntax tree by recursive descent, with PostgreSQL's grammar and precedence.
///
/// Start reading at [Parser]. Each area of the grammar is a small class over the shared [Tokens]. May
/// depend on `ast` and on the engine's errors.
@NullMarked
package io.coppice.sql.parser;

import org.jspecify.annotations.NullMarked;

/// The syntax tree of a statement, before any name in it is looked up.
///
/// Start reading at [Statement]. Names are already folded to lower case unless they were quoted. A
/// `position` is the one-based character that an error about the node points at. Depends on nothing.
@NullMarked
package io.coppice.sql.ast;

import org.jspecify.annotations.NullMarked;

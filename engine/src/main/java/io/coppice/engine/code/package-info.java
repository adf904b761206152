/// Runs the bodies of users' functions that a plan or a table holds.
///
/// Start reading at [CodeRunner]. May depend on `aggregate`, `expr` and what they depend on.
@NullMarked
package io.coppice.engine.code;

import org.jspecify.annotations.NullMarked;

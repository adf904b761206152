/// SQL types, their values, and the text and binary forms of those values.
///
/// Start reading at [SqlType]. May depend on `error`.
@NullMarked
package io.coppice.engine.types;

import org.jspecify.annotations.NullMarked;

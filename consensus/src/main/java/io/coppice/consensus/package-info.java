/// A replicated state machine with safe leader reads. The only package that sees Apache Ratis.
///
/// Start reading at [Replica]. It depends on no other module.
@NullMarked
package io.coppice.consensus;

import org.jspecify.annotations.NullMarked;

/// Runs transactions against a cluster of processes while faults strike it, and checks what the
/// clients saw.
///
/// Start reading at [Faults].
@NullMarked
package io.coppice.regress.faults;

import org.jspecify.annotations.NullMarked;

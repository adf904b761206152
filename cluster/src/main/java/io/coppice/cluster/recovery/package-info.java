/// Finishes or undoes the commits that a coordinator left halfway.
///
/// May depend on `commit` and `client`.
@NullMarked
package io.coppice.cluster.recovery;

import org.jspecify.annotations.NullMarked;

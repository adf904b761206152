/// Finishes or undoes the commits that a coordinator left halfway.
///
/// May depend on `commit` and `client`.
@NullMarked
package io.coppice.catalog.recovery;

import org.jspecify.annotations.NullMarked;

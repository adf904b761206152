/// The commit protocol, shared by the coordinators that drive it and the groups that take part.
///
/// Start reading at [CommitMessages].
@NullMarked
package io.coppice.cluster.commit;

import org.jspecify.annotations.NullMarked;

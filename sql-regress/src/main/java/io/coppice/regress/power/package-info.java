/// Cuts the power to one JVM: what it wrote and did not sync is dropped or torn, and it halts.
///
/// Start reading at [VolatileDisk]. The rest is a default file system that tells it of each change.
@NullMarked
package io.coppice.regress.power;

import org.jspecify.annotations.NullMarked;

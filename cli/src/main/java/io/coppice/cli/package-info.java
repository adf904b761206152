/// The commands of `bin/coppice`. Start reading at [Main].
@NullMarked
package io.coppice.cli;

import org.jspecify.annotations.NullMarked;

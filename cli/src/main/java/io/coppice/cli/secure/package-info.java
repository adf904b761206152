/// Makes certificates, and files that only their owner may read.
@NullMarked
package io.coppice.cli.secure;

import org.jspecify.annotations.NullMarked;

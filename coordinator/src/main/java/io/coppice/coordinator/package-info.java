/// The node that clients connect to. Start reading at [Coordinator].
@NullMarked
package io.coppice.coordinator;

import org.jspecify.annotations.NullMarked;

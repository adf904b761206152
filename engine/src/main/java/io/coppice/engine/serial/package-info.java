/// The one serialization of messages, log entries and catalog entries.
@NullMarked
package io.coppice.engine.serial;

import org.jspecify.annotations.NullMarked;

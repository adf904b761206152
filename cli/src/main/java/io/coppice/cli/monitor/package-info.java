/// A server's metrics and health, over HTTP.
@NullMarked
package io.coppice.cli.monitor;

import org.jspecify.annotations.NullMarked;

/// Runs a cluster of separate processes on this machine, with ways to kill, pause and cut off each.
@NullMarked
package io.coppice.regress.cluster;

import org.jspecify.annotations.NullMarked;

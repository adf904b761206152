/// What a coordinator sends a datanode to have a query's tasks run. It lies here because it joins a
/// transaction to a schedule, and the two kinds of node do not depend on each other.
@NullMarked
package io.coppice.cluster.task;

import org.jspecify.annotations.NullMarked;

/// Runs plan fragments over column batches, on coordinators and datanodes alike.
///
/// Start reading at [Task]. Storage and the network arrive through [TaskHost], so Calcite, Netty
/// and Ratis never appear here.
@NullMarked
package io.coppice.engine.exec;

import org.jspecify.annotations.NullMarked;

/// Transactions as a session sees them: snapshots, table and advisory locks, savepoints, sequences,
/// and the driving of commits.
///
/// Start reading at [Transaction]. May depend on `cluster`, and knows nothing of SQL text.
@NullMarked
package io.coppice.coordinator.txn;

import org.jspecify.annotations.NullMarked;

/// Runs distributed plans: prunes shards, places tasks on group leaders, and gathers the result.
///
/// Start reading at [QueryRunner]. May depend on `txn`.
@NullMarked
package io.coppice.coordinator.dispatch;

import org.jspecify.annotations.NullMarked;

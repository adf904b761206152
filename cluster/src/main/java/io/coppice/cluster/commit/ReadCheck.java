package io.coppice.cluster.commit;

import io.coppice.engine.plan.TableRef;
import java.util.List;

/// What the groups need in order to validate a serializable transaction's reads, which they have recorded.
///
/// @param snapshot at which it has read
/// @param partitioned the partitioned tables that it has read, as it found them. A new partition is a phantom
public record ReadCheck(TransactionId transaction, long snapshot, List<TableRef> partitioned) {}

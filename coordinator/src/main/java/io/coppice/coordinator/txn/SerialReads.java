package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Table;
import io.coppice.cluster.commit.ReadCheck;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.engine.plan.TableRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What a coordinator keeps of a serializable transaction's reads. The rest is on the leaders that it has read from.
final class SerialReads {
    private final Map<Long, TableRef> partitioned = new HashMap<>(0);
    private boolean mayHaveWritten;

    /// Says that it has joined a group to write, while it was not read-only.
    synchronized void noteWriting() {
        mayHaveWritten = true;
    }

    synchronized boolean mayHaveWritten() {
        return mayHaveWritten;
    }

    /// Notes a partitioned table and those below it, unless they are noted already or not in this catalog.
    synchronized void notePartitioned(long oid, Catalog catalog) {
        if (catalog.find(oid).orElse(null) instanceof Table table
                && table.partitioning() != null
                && partitioned.putIfAbsent(oid, table.ref()) == null) {
            table.partitionIds().forEach(partition -> notePartitioned(partition, catalog));
        }
    }

    synchronized ReadCheck check(TransactionId id, long snapshot) {
        return new ReadCheck(id, snapshot, List.copyOf(partitioned.values()));
    }
}

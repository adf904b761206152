package io.coppice.transport.exchange;

import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.prune.ScanHints;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Collects the runtime filters of all readers of a flow, for the senders on one host, which wait for them.
final class RuntimeFilterCollector {
    private final List<RuntimeFilter> filters = new ArrayList<>();
    private final CompletableFuture<ScanHints> granted = new CompletableFuture<>();
    private int silentReaders;

    RuntimeFilterCollector(int readers) {
        silentReaders = readers;
    }

    /// @param filter null from a reader that wants no rows at all
    synchronized void add(@Nullable RuntimeFilter filter) {
        if (filter != null) {
            filters.add(filter);
        }
        if (--silentReaders == 0) {
            granted.complete(RuntimeFilter.grantAll(filters));
        }
    }

    ScanHints await(Cancellation cancellation) {
        return cancellation.await(granted);
    }
}

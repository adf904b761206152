package io.coppice.transport.exchange;

import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.prune.Hints;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Collects the wishes of all readers of a flow, for the senders on one host, which wait for them.
final class WishList {
    private final List<Wish> wishes = new ArrayList<>();
    private final CompletableFuture<Hints> granted = new CompletableFuture<>();
    private int silentReaders;

    WishList(int readers) {
        silentReaders = readers;
    }

    /// @param wish null from a reader that wants no rows at all
    synchronized void add(@Nullable Wish wish) {
        if (wish != null) {
            wishes.add(wish);
        }
        if (--silentReaders == 0) {
            granted.complete(Wish.grantAll(wishes));
        }
    }

    Hints await(Cancellation cancellation) {
        return cancellation.await(granted);
    }
}

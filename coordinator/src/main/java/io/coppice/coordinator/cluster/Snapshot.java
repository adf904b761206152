package io.coppice.coordinator.cluster;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.cluster.client.CatalogMessages;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A moment that statements read at. No version that it sees is cleaned away until it is closed.
public final class Snapshot implements AutoCloseable {
    private final Consumer<Snapshot> onClose;
    private final AtomicInteger holders = new AtomicInteger(1);
    private volatile long timestamp;
    private volatile @Nullable Catalog catalog;
    private volatile boolean settled;

    Snapshot(long atLeast, Consumer<Snapshot> onClose) {
        this.timestamp = atLeast;
        this.onClose = onClose;
    }

    void set(CatalogMessages.Moment taken, Catalog then) {
        timestamp = taken.timestamp();
        settled = taken.settled();
        catalog = then;
    }

    public long timestamp() {
        return timestamp;
    }

    public Catalog catalog() {
        return requireNonNull(catalog);
    }

    /// See [CatalogMessages.Moment].
    public boolean isSettled() {
        return settled;
    }

    /// For a second holder, who closes it too.
    public Snapshot share() {
        holders.incrementAndGet();
        return this;
    }

    @Override
    public void close() {
        if (holders.decrementAndGet() == 0) {
            onClose.accept(this);
        }
    }
}

package io.coppice.datanode.shard;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.plan.WriteAction.RowLock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Who waits for which row of a shard, in the order of their coming. Use it only while the shard is
/// held exclusively.
public final class RowQueues {
    /// @param left completes when it waits no longer
    public record Waiter(
            long row,
            OpenTransaction transaction,
            RowLock wanted,
            CompletableFuture<Boolean> left) {}

    private final Map<Long, List<Waiter>> byRow = new HashMap<>();

    public Waiter join(long row, OpenTransaction transaction, RowLock wanted) {
        Waiter waiter = new Waiter(row, transaction, wanted, new CompletableFuture<>());
        byRow.computeIfAbsent(row, _ -> new ArrayList<>()).add(waiter);
        return waiter;
    }

    /// The nearest one ahead of a waiter whose lock would rule out its own, if there is one.
    public @Nullable Waiter ahead(Waiter waiter) {
        List<Waiter> queue = requireNonNull(byRow.get(waiter.row()));
        for (Waiter earlier : queue.subList(0, queue.indexOf(waiter)).reversed()) {
            if (!earlier.transaction().equals(waiter.transaction())
                    && earlier.wanted().compareTo(waiter.wanted().weakestConflict()) >= 0) {
                return earlier;
            }
        }
        return null;
    }

    public void leave(Waiter waiter) {
        List<Waiter> queue = requireNonNull(byRow.get(waiter.row()));
        queue.remove(waiter);
        if (queue.isEmpty()) {
            byRow.remove(waiter.row());
        }
        waiter.left().complete(true);
    }
}

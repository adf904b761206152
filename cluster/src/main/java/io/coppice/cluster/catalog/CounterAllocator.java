package io.coppice.cluster.catalog;

import io.coppice.cluster.client.CatalogMessages;
import io.coppice.consensus.Replica;

/// Gives out one counter's numbers from ranges reserved in the log. A new leader reserves afresh, and
/// so starts above anything that an earlier one could have given.
final class CounterAllocator {
    private final Replica<CatalogCommand> log;
    private final CatalogMessages.Counter counter;
    private final int rangeSize;
    private long term;
    private long next;
    private long end;

    CounterAllocator(Replica<CatalogCommand> log, CatalogMessages.Counter counter, int rangeSize) {
        this.log = log;
        this.counter = counter;
        this.rangeSize = rangeSize;
    }

    /// The first of `count` consecutive numbers, all greater than any given before this call began.
    long take(int count) {
        while (true) {
            long servedTerm = log.serve();
            synchronized (this) {
                if (servedTerm == term && end - next >= count) {
                    next += count;
                    return next - count;
                }
                if (servedTerm >= term) {
                    int size = Math.max(count, rangeSize);
                    next = (Long) log.submit(new CatalogCommand.Reserve(counter, size));
                    end = next + size;
                    term = servedTerm;
                }
            }
        }
    }
}

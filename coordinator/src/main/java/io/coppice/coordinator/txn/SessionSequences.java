package io.coppice.coordinator.txn;

import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.ClusterClient;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// What one session has drawn from sequences, and the values that `CACHE` lets it keep. Any thread may call it.
public final class SessionSequences {
    /// The part of a definition that decides the values. Those cached under other terms are void.
    private record Terms(
            long counter, long increment, long min, long max, long cache, boolean cycle) {
        static Terms of(Sequence sequence) {
            return new Terms(
                    sequence.counter(),
                    sequence.increment(),
                    sequence.min(),
                    sequence.max(),
                    sequence.cache(),
                    sequence.cycle());
        }
    }

    /// The values of one sequence that belong to this session, and have yet to be given.
    private static final class Lease {
        final Terms terms;

        /// Those that an undone trial has given back. They come before the rest.
        final Deque<Long> returned = new ArrayDeque<>(0);

        long next;
        long left;

        Lease(Terms terms) {
            this.terms = terms;
        }
    }

    private record Draw(Lease lease, long[] values) {}

    /// What has been drawn since a point, and what `currval` and `lastval` knew then.
    private record Trial(List<Draw> draws, Map<Long, Long> currentValues, long lastSequence) {}

    private final ClusterClient cluster;
    private final Map<Long, Lease> leases = new HashMap<>();
    private final Map<Long, Long> currentValues = new HashMap<>();
    private long lastSequence;
    private @Nullable Trial trial;

    SessionSequences(ClusterClient cluster) {
        this.cluster = cluster;
    }

    /// What `count` calls of `nextval` give. It takes no more from the sequence than they would.
    synchronized long[] next(Sequence sequence, int count) {
        Lease lease = leaseOf(sequence);
        long[] values = new long[count];
        int given = 0;
        try {
            for (; given < count; given++) {
                values[given] =
                        lease.returned.isEmpty()
                                ? take(lease, sequence, count - given)
                                : lease.returned.removeFirst();
            }
            return values;
        } finally {
            // The sequence may have ended on the way.
            if (given > 0) {
                currentValues.put(sequence.oid(), values[given - 1]);
                lastSequence = sequence.oid();
            }
            if (trial != null) {
                trial.draws().add(new Draw(lease, Arrays.copyOf(values, given)));
            }
        }
    }

    private Lease leaseOf(Sequence sequence) {
        Terms terms = Terms.of(sequence);
        Lease lease = leases.get(sequence.oid());
        if (lease == null || !lease.terms.equals(terms)) {
            lease = new Lease(terms);
            leases.put(sequence.oid(), lease);
        }
        return lease;
    }

    /// @param wanted this value and those that are sure to be taken after it
    private long take(Lease lease, Sequence sequence, int wanted) {
        if (lease.left == 0) {
            long wholeBlocks = Math.ceilDiv(wanted, sequence.cache()) * sequence.cache();
            CatalogMessages.ValueRange range =
                    cluster.callAgainIfLost(
                            Topology.CATALOG_GROUP,
                            new CatalogMessages.NextValues(sequence, wholeBlocks));
            lease.next = range.first();
            lease.left = range.count();
        }
        long value = lease.next;
        lease.next += sequence.increment();
        lease.left--;
        return value;
    }

    synchronized void set(Sequence sequence, long value, boolean called) {
        cluster.callAgainIfLost(
                Topology.CATALOG_GROUP, new CatalogMessages.SetValue(sequence, value, called));
        leases.remove(sequence.oid());
        if (called) {
            currentValues.put(sequence.oid(), value);
        }
    }

    /// What `nextval` last gave this session for a sequence.
    public synchronized OptionalLong currentValue(Sequence sequence) {
        Long value = currentValues.get(sequence.oid());
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    /// The oid of the sequence that `nextval` last drew from, or zero.
    public synchronized long lastSequence() {
        return lastSequence;
    }

    /// DISCARD SEQUENCES.
    public synchronized void discard() {
        leases.clear();
        currentValues.clear();
        lastSequence = 0;
    }

    /// Starts work that shows its values to nobody unless it succeeds. A trial that is under way is undone.
    public synchronized void startTrial() {
        undoTrial();
        trial = new Trial(new ArrayList<>(), Map.copyOf(currentValues), lastSequence);
    }

    public synchronized void keepTrial() {
        trial = null;
    }

    /// Takes back the values of a trial that is under way, to give them again in the same order.
    public synchronized void undoTrial() {
        if (trial == null) {
            return;
        }
        for (Draw draw : trial.draws().reversed()) {
            for (int i = draw.values().length - 1; i >= 0; i--) {
                draw.lease().returned.addFirst(draw.values()[i]);
            }
        }
        currentValues.clear();
        currentValues.putAll(trial.currentValues());
        lastSequence = trial.lastSequence();
        trial = null;
    }

    /// Gives up what trials have returned. A later statement must not get values older than other sessions'.
    public synchronized void dropReturned() {
        leases.values().forEach(lease -> lease.returned.clear());
    }
}

package io.coppice.cluster.lease;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;

/// A coordinator's right to grant locks, and to commit for the sessions that hold them.
///
///     renewal sent       TRUSTED      + a second     LENGTH
///          |----------------|-------------|------------|
///           grants locks     waits         gives it up  the catalog revokes it
///
/// The topology names each lease, so revoking one is a logged change. Others pass over a coordinator
/// only after that, and a commit whose timestamp is later fails. So writes are safe whatever the
/// clocks do; the times only make a coordinator notice before anyone else acts.
public final class CoordinatorLease {
    /// Longer than a failover of the catalog, which should cost nobody's locks.
    public static final Duration LENGTH = Duration.ofSeconds(8);

    /// How often to call [#renew], and [#review].
    public static final Duration ROUND = Duration.ofMillis(250);

    private static final Duration TRUSTED = Duration.ofSeconds(6);

    /// Counted in rounds, which do not pass while the process stands still.
    private static final int ROUNDS_OF_GRACE = 4;

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(5);

    private record Held(long number, long trustedUntilNanos) {}

    private static final Held NONE = new Held(0, 0);

    private final ClusterClient cluster;
    private final Scheduler clock;
    private final Runnable beforeGranting;
    private final AtomicReference<Held> held = new AtomicReference<>(NONE);
    private int roundsOverdue;

    /// @param beforeGranting runs once a new lease stands, and before anything is granted under it
    public CoordinatorLease(ClusterClient cluster, Runnable beforeGranting) {
        this.cluster = cluster;
        this.clock = cluster.scheduler();
        this.beforeGranting = beforeGranting;
    }

    /// The lease's number, or zero while there is none.
    public long number() {
        return standing().number();
    }

    private Held standing() {
        Held current = requireNonNull(held.get());
        return cluster.topology().leaseOf(cluster.node()) == current.number() ? current : NONE;
    }

    /// Whether the lease with this number stands, and could not have been revoked by now.
    public boolean isTrusted(long number) {
        Held current = standing();
        return number != 0
                && current.number() == number
                && !clock.hasPassed(current.trustedUntilNanos());
    }

    /// Waits until the lease can be trusted, and returns its number.
    ///
    /// @throws SqlError 57P03 if that takes too long
    public long require() {
        long now = clock.nanos();
        long deadline = now + PATIENCE.toNanos();
        while (true) {
            Held current = standing();
            if (current.number() != 0 && now - current.trustedUntilNanos() <= 0) {
                return current.number();
            }
            if (now - deadline > 0) {
                throw SqlError.of(
                                SqlState.CANNOT_CONNECT_NOW,
                                "this coordinator has no lease from the catalog")
                        .hint(
                                "A majority of the coordinators must be running and able to reach each other.");
            }
            clock.sleep(POLL);
            now = clock.nanos();
        }
    }

    /// Extends the lease, or takes a new one. One thread calls it, and may wait long.
    public void renew() {
        Held current = standing();
        if (current.number() == 0 || !extend(current)) {
            held.set(NONE);
            long number = cluster.takeLease();
            beforeGranting.run();
            Held untrusted = new Held(number, clock.nanos() - 1);
            held.set(untrusted);
            extend(untrusted);
        }
    }

    private boolean extend(Held current) {
        long trustedUntil = clock.after(TRUSTED);
        return cluster.callAgainIfLost(
                        Topology.CATALOG_GROUP, new RenewLease(cluster.node(), current.number()))
                && held.compareAndSet(current, new Held(current.number(), trustedUntil));
    }

    /// Gives up a lease that could not be renewed in time. One thread calls it, and never waits.
    public void review() {
        Held current = standing();
        boolean overdue = current.number() != 0 && clock.hasPassed(current.trustedUntilNanos());
        roundsOverdue = overdue ? roundsOverdue + 1 : 0;
        if (roundsOverdue > ROUNDS_OF_GRACE && hasPeers()) {
            roundsOverdue = 0;
            held.compareAndSet(current, NONE);
        }
    }

    /// Spares the other coordinators the wait for its end.
    public void release() {
        if (hasPeers()) {
            revoke();
        } else {
            held.set(NONE);
        }
    }

    /// Ends it now, so that no commit under it gets a timestamp.
    public void revoke() {
        long number = requireNonNull(held.getAndSet(NONE)).number();
        if (number != 0) {
            cluster.change(new TopologyChange.RevokeLease(cluster.node(), number));
        }
    }

    private boolean hasPeers() {
        return cluster.topology().nodes(Topology.Role.COORDINATOR).size() > 1;
    }
}

package io.coppice.consensus;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/// A leader's right to read in one term, held through the log.
///
/// An entry that was submitted at time t and then committed in this term proves that no other leader
/// had been elected by t. Every new leader waits [#LENGTH] before it serves, so until t + [#LENGTH]
/// nobody else has served. Only the rates of the clocks must agree, to within a tenth.
final class Lease {
    static final Duration LENGTH = Duration.ofSeconds(1);
    private static final long TRUSTED_NANOS = LENGTH.toNanos() * 9 / 10;

    private final long term;
    private final LongSupplier nanoClock;
    private final long startNanos;
    private final AtomicLong endNanos;

    /// Call when the leader has applied its whole log. One that was alone has nobody to wait for.
    Lease(long term, boolean alone, LongSupplier nanoClock) {
        long now = nanoClock.getAsLong();
        this.term = term;
        this.nanoClock = nanoClock;
        this.startNanos = alone ? now : now + LENGTH.toNanos();
        this.endNanos = new AtomicLong(now);
    }

    long term() {
        return term;
    }

    /// How long an earlier leader may still be reading; zero or less once it cannot be.
    long nanosUntilStart() {
        return startNanos - nanoClock.getAsLong();
    }

    boolean isHeld() {
        return nanosUntilStart() <= 0 && endNanos.get() - nanoClock.getAsLong() > 0;
    }

    void extend(long submittedNanos, long committedTerm) {
        if (committedTerm == term) {
            endNanos.accumulateAndGet(
                    submittedNanos + TRUSTED_NANOS, (old, next) -> next - old > 0 ? next : old);
        }
    }
}

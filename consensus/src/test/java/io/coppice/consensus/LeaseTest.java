package io.coppice.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final long SECOND = Lease.LENGTH.toNanos();
    private final AtomicLong clock = new AtomicLong();
    private final Lease lease = new Lease(7, false, clock::get);

    @Test
    void aNewLeaderWaitsOutItsPredecessor() {
        clock.set(SECOND - 1);
        lease.extend(clock.get(), 7);
        assertThat(lease.isHeld()).isFalse();
        clock.set(SECOND);
        assertThat(lease.isHeld()).isTrue();
    }

    @Test
    void itRunsFromTheSubmissionNotFromTheCommit() {
        clock.set(3 * SECOND);
        lease.extend(2 * SECOND, 7);
        assertThat(lease.isHeld()).isFalse();
    }

    @Test
    void anEntryOfAnotherTermProvesNothing() {
        clock.set(2 * SECOND);
        lease.extend(clock.get(), 8);
        assertThat(lease.isHeld()).isFalse();
    }
}

package io.coppice.cluster.lock;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LockWaitsTest {
    private static final List<LockWaits.Edge> RING_WITH_A_TAIL =
            List.of(
                    new LockWaits.Edge(1, 2, 1),
                    new LockWaits.Edge(2, 3, 2),
                    new LockWaits.Edge(3, 1, 3),
                    new LockWaits.Edge(4, 3, 4));

    @Test
    void onlyTheNewestSessionInACycleIsItsVictim() {
        assertThat(LockWaits.cycleLedBy(3, RING_WITH_A_TAIL))
                .extracting(LockWaits.Edge::waiter)
                .containsExactly(3L, 1L, 2L);
        assertThat(LockWaits.cycleLedBy(1, RING_WITH_A_TAIL)).isEmpty();
        assertThat(LockWaits.cycleLedBy(2, RING_WITH_A_TAIL)).isEmpty();
    }

    @Test
    void waitingBehindACycleIsNoDeadlock() {
        assertThat(LockWaits.cycleLedBy(4, RING_WITH_A_TAIL)).isEmpty();
    }
}

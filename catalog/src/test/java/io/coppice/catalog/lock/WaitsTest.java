package io.coppice.catalog.lock;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WaitsTest {
    private static final List<Waits.Edge> RING_WITH_A_TAIL =
            List.of(
                    new Waits.Edge(1, 2, 1),
                    new Waits.Edge(2, 3, 2),
                    new Waits.Edge(3, 1, 3),
                    new Waits.Edge(4, 3, 4));

    @Test
    void onlyTheNewestSessionInACycleIsItsVictim() {
        assertThat(Waits.cycleLedBy(3, RING_WITH_A_TAIL))
                .extracting(Waits.Edge::waiter)
                .containsExactly(3L, 1L, 2L);
        assertThat(Waits.cycleLedBy(1, RING_WITH_A_TAIL)).isEmpty();
        assertThat(Waits.cycleLedBy(2, RING_WITH_A_TAIL)).isEmpty();
    }

    @Test
    void waitingBehindACycleIsNoDeadlock() {
        assertThat(Waits.cycleLedBy(4, RING_WITH_A_TAIL)).isEmpty();
    }
}

package io.coppice.cluster.lock;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WaitGraphTest {
    @Test
    void theVictimIsTheFirstToBecomeDueInACycle() {
        WaitGraph ring = graph(held(1, 20, 2), held(2, 10, 3), held(3, 30, 1), held(4, 0, 3));

        assertThat(victims(ring)).containsExactly(2L);
    }

    @Test
    void aWaitThatWasDueBeforeTheCycleClosedIsSpared() {
        WaitGraph ring = graph(held(1, 0, 2), held(2, 4500, 3), held(3, 5000, 1));

        assertThat(victims(ring)).containsExactly(2L);
    }

    @Test
    void waitsOfOneMomentHaveOneVictimWhateverElseWaits() {
        WaitGraph ring = graph(held(1, 0, 2), held(2, 0, 1), held(3, 1000, 1));

        assertThat(victims(ring)).containsExactly(1L);
    }

    @Test
    void aCycleThroughQueuesHasNoVictimAndTheOldestInThemGoesAhead() {
        WaitGraph ring = graph(held(1, 0, 3), held(2, 1, 4), queued(3, 2, 2), queued(4, 3, 1));

        assertThat(victims(ring)).isEmpty();
        assertThat(ring.edges())
                .filteredOn(edge -> ring.shouldOvertake(edge.waiter()))
                .containsExactly(queued(3, 2, 2));
    }

    private static List<Long> victims(WaitGraph graph) {
        return graph.edges().stream()
                .map(WaitGraph.Edge::waiter)
                .filter(wait -> !graph.cycleEndedBy(wait).isEmpty())
                .map(WaitGraph.Wait::session)
                .toList();
    }

    private static WaitGraph graph(WaitGraph.Edge... edges) {
        return new WaitGraph(List.of(edges));
    }

    private static WaitGraph.Edge held(long session, long since, long holder) {
        return new WaitGraph.Edge(wait(session, since), holder, false);
    }

    private static WaitGraph.Edge queued(long session, long since, long ahead) {
        return new WaitGraph.Edge(wait(session, since), ahead, true);
    }

    private static WaitGraph.Wait wait(long session, long since) {
        return new WaitGraph.Wait(session, session, since, since + 1000);
    }
}

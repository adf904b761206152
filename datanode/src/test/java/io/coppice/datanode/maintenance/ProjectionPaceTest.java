package io.coppice.datanode.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProjectionPaceTest {
    private final ProjectionPace pace = new ProjectionPace(0);

    private static long millis(long count) {
        return count * 1_000_000;
    }

    @Test
    void aTrickleOfRowsHoldsNothingUp() {
        pace.observe(20_000, millis(1000));
        pace.worked(millis(1000), millis(1100));
        assertThat(pace.mayWork(millis(1100))).isTrue();
    }

    @Test
    void aLoadLeavesItASmallShareOfTheTimeUntilItEnds() {
        pace.observe(500_000, millis(250));
        pace.worked(millis(250), millis(300));
        assertThat(pace.mayWork(millis(1000))).isFalse();
        assertThat(pace.mayWork(millis(1050))).isTrue();

        pace.worked(millis(1050), millis(1200));
        pace.observe(500_000, millis(1250));
        assertThat(pace.mayWork(millis(1250))).isTrue();
    }
}

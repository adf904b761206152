package io.coppice.coordinator.txn;

import static io.coppice.coordinator.txn.ScriptedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.coordinator.txn.ScriptedCluster.Member;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoordinatorLeaseTest {
    private ScriptedCluster cluster;
    private ManualClock clock;
    private Member first;
    private Member second;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new ScriptedCluster(folder);
        clock = cluster.clock;
        first = cluster.addCoordinator();
        second = cluster.addCoordinator();
        first.client.freshTopology();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aLeaseThatIsRenewedStandsForEver() {
        long lease = first.lease().require();
        clock.pass(600);
        assertThat(first.lease().require()).isEqualTo(lease).isEqualTo(cluster.leaseOf(first));
    }

    @Test
    void aShortStallCostsNothing() {
        long lease = first.lease().require();
        first.standsStill = true;
        clock.pass(7);
        first.standsStill = false;
        assertThat(first.lease().require()).isEqualTo(lease);
    }

    @Test
    void afterALongStallTheOldLeaseIsNeverTrustedAgain() {
        long lease = first.lease().require();
        first.standsStill = true;
        clock.pass(9);
        assertThat(cluster.leaseOf(first)).isZero();

        first.standsStill = false;
        assertThat(first.lease().require()).isGreaterThan(lease).isEqualTo(cluster.leaseOf(first));
    }

    @Test
    void aCoordinatorThatIsCutOffGivesUpBeforeTheCatalogRevokes() {
        first.cutOffFromCatalog = true;
        while (first.lease().number() != 0) {
            assertThat(clock.elapsed()).isLessThan(CoordinatorLease.LENGTH);
            clock.sleep(CoordinatorLease.ROUND);
        }
        assertThat(cluster.leaseOf(first)).isPositive();
        assertFails(SqlState.CANNOT_CONNECT_NOW, first.lease()::require);
        assertThat(cluster.leaseOf(first)).isZero();
        assertThat(cluster.leaseOf(second)).isPositive();
    }

    @Test
    void aNewLeaderGivesEachLeaseItsFullLength() {
        first.standsStill = true;
        clock.pass(7);
        cluster.electAnotherLeader();
        clock.pass(7);
        assertThat(cluster.leaseOf(first)).isPositive();
        clock.pass(2);
        assertThat(cluster.leaseOf(first)).isZero();
    }

    @Test
    void aLeaseThatIsReleasedEndsAtOnce() {
        first.lease().release();
        assertThat(cluster.leaseOf(first)).isZero();
        assertThat(clock.elapsed()).isLessThan(CoordinatorLease.ROUND);
    }

    @Test
    void aCommitIsFencedOnceItsLeaseHasEnded() {
        long lease = first.lease().require();
        int node = first.client.node();
        assertThat(second.client.commitTimestamp(node, lease)).isPositive();

        first.standsStill = true;
        clock.pass(9);
        assertFails(
                SqlState.SERIALIZATION_FAILURE, () -> second.client.commitTimestamp(node, lease));
        assertThat(second.client.commitTimestamp(node, 0))
                .as("one that holds no lock")
                .isPositive();
    }
}

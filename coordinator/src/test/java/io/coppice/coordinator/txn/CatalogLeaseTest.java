package io.coppice.coordinator.txn;

import static io.coppice.coordinator.txn.ScriptedCluster.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.coordinator.txn.ScriptedCluster.Member;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CatalogLeaseTest {
    private ScriptedCluster cluster;
    private Member definer;
    private Member reader;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new ScriptedCluster(folder);
        definer = cluster.addCoordinator();
        reader = cluster.addCoordinator();
        definer.catalogLease.renew();
        reader.catalogLease.renew();
        assertThat(trustsItsCatalog(reader)).isTrue();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    private static boolean trustsItsCatalog(Member member) {
        try (Snapshot borrowed = member.catalogLease.borrow()) {
            return borrowed != null;
        }
    }

    @Test
    void nobodyTrustsACatalogFromAnAnnouncementUntilTheChangeIsDecided() {
        cluster.settled = false;
        definer.catalogLease.announce();
        assertThat(trustsItsCatalog(definer)).isFalse();
        assertThat(trustsItsCatalog(reader)).isFalse();

        reader.catalogLease.renew();
        assertThat(trustsItsCatalog(reader)).isFalse();

        cluster.settled = true;
        reader.catalogLease.renew();
        assertThat(trustsItsCatalog(reader)).isTrue();
    }

    @Test
    void aRenewalThatAnAnnouncementHasOvertakenCountsForNothing() {
        reader.afterTimestamp = definer.catalogLease::announce;
        reader.catalogLease.renew();
        assertThat(trustsItsCatalog(reader)).isFalse();
    }

    @Test
    void aCoordinatorThatIsPassedOverHasStoppedTrusting() {
        reader.crash();
        definer.catalogLease.announce();
        assertThat(cluster.leaseOf(reader)).isZero();
        assertThat(trustsItsCatalog(reader)).isFalse();

        reader.lease().renew();
        assertThat(cluster.leaseOf(reader)).isPositive();
        assertThat(trustsItsCatalog(reader)).as("under its next lease").isFalse();
    }

    @Test
    void aChangeFailsWhileACoordinatorWithALeaseCannotBeTold() {
        reader.becomeUnreachable();
        assertFails(SqlState.CANNOT_CONNECT_NOW, definer.catalogLease::announce);
        assertThat(trustsItsCatalog(reader)).isTrue();
    }
}

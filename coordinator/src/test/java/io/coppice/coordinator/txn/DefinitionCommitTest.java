package io.coppice.coordinator.txn;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.CommitParticipants;
import io.coppice.cluster.commit.Decision;
import io.coppice.cluster.commit.Outcome;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.coordinator.cluster.Snapshot;
import io.coppice.transport.Address;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A real catalog, to which the test sends the steps of a commit one by one.
@Timeout(60)
class DefinitionCommitTest {
    private static final long DATABASE = 5;

    private final Set<TransactionId> running = ConcurrentHashMap.newKeySet();
    private Path folder;
    private Cluster cluster;

    /// A prepared transaction that creates one schema.
    private final class Commit {
        final long oid;
        final CommitParticipants participants;
        long timestamp;

        Commit(long oid) {
            this.oid = oid;
            TransactionId id = new TransactionId(cluster.client().node(), oid, 1);
            running.add(id);
            participants = new CommitParticipants(id, List.of(Topology.CATALOG_GROUP));
            Schema schema = new Schema(oid, DATABASE, "s" + oid);
            send(
                    new CatalogMessages.PrepareCatalog(
                            participants, List.of(new CatalogMessages.Change(oid, null, schema))));
        }

        Commit takeTimestamp() {
            send(new CatalogMessages.HoldSnapshots(participants.transaction()));
            timestamp = cluster.client().commitTimestamp(cluster.client().node(), 0);
            return this;
        }

        void decide() {
            send(new CommitMessages.Decide(new Decision(participants, new Outcome(timestamp))));
        }

        String seenBy(Snapshot snapshot) {
            return (snapshot.timestamp() > timestamp ? "rows" : "no rows")
                    + (snapshot.catalog().find(oid).isPresent() ? ", schema" : ", no schema");
        }
    }

    @BeforeEach
    void start(@TempDir Path data) throws IOException {
        folder = data;
        cluster =
                new Cluster(
                        new Cluster.Options(
                                folder,
                                Address.loopback(0),
                                List.of(),
                                1,
                                1,
                                Transport.Mode.DIRECT),
                        false);
        cluster.transport()
                .handle(
                        CommitMessages.StillRunning.class,
                        _ -> new CommitMessages.Running(List.copyOf(running)));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    private void send(Request<?> request) {
        var _ = cluster.client().call(Topology.CATALOG_GROUP, request);
    }

    /// Returns once the reader has its snapshot or waits for it.
    private Future<Snapshot> startReader() throws InterruptedException {
        FutureTask<Snapshot> snapshot = new FutureTask<>(cluster::takeSnapshot);
        Thread reader = Thread.ofPlatform().daemon().start(snapshot);
        while (reader.isAlive() && reader.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        return snapshot;
    }

    @Test
    void aSnapshotAfterTheTimestampHasTheDefinitionsToo() throws Exception {
        Commit commit = new Commit(20_000).takeTimestamp();
        Future<Snapshot> snapshot = startReader();
        commit.decide();
        assertThat(commit.seenBy(snapshot.get())).isEqualTo("rows, schema");
    }

    @Test
    void oneBeforeTheTimestampHasNeitherAndDoesNotWait() {
        Commit commit = new Commit(20_000);
        Snapshot snapshot = cluster.takeSnapshot();
        commit.takeTimestamp().decide();
        assertThat(commit.seenBy(snapshot)).isEqualTo("no rows, no schema");
    }

    @Test
    void commitsMayBeDecidedOutOfOrderWhileASnapshotWaits() throws Exception {
        Commit first = new Commit(20_000).takeTimestamp();
        Future<Snapshot> snapshot = startReader();
        Commit second = new Commit(20_001).takeTimestamp();
        second.decide();
        first.decide();
        assertThat(first.seenBy(snapshot.get())).isEqualTo("rows, schema");
        assertThat(second.seenBy(snapshot.get())).isEqualTo("rows, schema");
    }

    @Test
    void recoveryEndsTheWaitForACommitThatWasAbandoned() throws Exception {
        Commit commit = new Commit(20_000).takeTimestamp();
        Future<Snapshot> snapshot = startReader();
        running.clear();
        assertThat(snapshot.get().catalog().find(commit.oid)).isEmpty();
    }

    @Test
    void aNewLeaderWaitsForTheCommitsThatItFinds() throws Exception {
        Commit commit = new Commit(20_000).takeTimestamp();
        cluster.close();
        start(folder);
        Future<Snapshot> snapshot = startReader();
        commit.decide();
        assertThat(commit.seenBy(snapshot.get())).isEqualTo("rows, schema");
    }
}

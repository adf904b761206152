package io.coppice.coordinator.txn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.CloseStack;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.commit.CommitMessages;
import io.coppice.cluster.commit.TransactionId;
import io.coppice.cluster.lease.CoordinatorLease;
import io.coppice.cluster.lease.LeaseExpiry;
import io.coppice.cluster.lease.RenewLease;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.coordinator.cluster.ActiveSnapshots;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Done;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;

/// Real coordinators' leases, locks and commits, around a catalog leader that a test controls.
final class ScriptedCluster implements AutoCloseable {
    /// The catalog's leader has a node of its own, so that no coordinator is spared as the leader.
    private static final int LEADER = 99;

    final ManualClock clock = new ManualClock();

    /// False while a change of definitions is prepared.
    boolean settled = true;

    private final Path folder;
    private final CloseStack parts = new CloseStack();
    private final LeaseExpiry expiry = new LeaseExpiry(clock);
    private final Map<Integer, Topology.Node> nodes = new TreeMap<>();
    private final List<Topology.ReplicaGroup> groups = new ArrayList<>();
    private final UUID name = UUID.randomUUID();
    private final Address nowhere;
    private long version;
    private long term = 1;
    private long timestamp;

    /// One coordinator. It renews and reviews its lease in each round, unless it stands still.
    final class Member {
        final ClusterClient client;
        final ClusterLocks locks;
        final CatalogLease catalogLease;
        final Set<TransactionId> running = new HashSet<>();
        Runnable afterTimestamp = () -> {};
        boolean standsStill;
        boolean cutOffFromCatalog;
        private long tickets;

        private Member() throws IOException {
            Transport catalog = listen();
            answerAsCatalog(catalog, this);
            client = new ClusterClient(listen(), List.of(catalog.address()), clock);
            Path data = folder.resolve("node-" + nodes.size());
            client.register(
                    parts.add(NodeFolder.open(data, Topology.Role.COORDINATOR, true)),
                    List.of(),
                    false);
            client.transport()
                    .handle(
                            CommitMessages.StillRunning.class,
                            request ->
                                    new CommitMessages.Running(
                                            Lists.filter(
                                                    request.transactions(), running::contains)));
            locks = new ClusterLocks(client, new LockWaits(client));
            ActiveSnapshots snapshots =
                    new ActiveSnapshots(client::readableNow, this::fetchCatalog);
            catalogLease = new CatalogLease(client, locks, snapshots::take);
            lease().renew();
            clock.eachRound(this::round);
        }

        private Catalog fetchCatalog(long catalogVersion) {
            afterTimestamp.run();
            return new Catalog(catalogVersion, List.of());
        }

        private void round() {
            if (!standsStill) {
                lease().review();
                if (!cutOffFromCatalog) {
                    lease().renew();
                    locks.reviewForeign();
                }
            }
        }

        CoordinatorLease lease() {
            return locks.lease();
        }

        LockGrant grant(long session, long table, TableLock mode) {
            return new LockGrant(
                    client.node(),
                    lease().require(),
                    session,
                    ++tickets,
                    LockGrant.Key.of(table),
                    mode);
        }

        boolean tryLock(long session, long table, TableLock mode) {
            return locks.acquire(grant(session, table, mode), null) != LockTable.Answer.REFUSED;
        }

        /// Other nodes' calls no longer arrive.
        void becomeUnreachable() {
            Topology.Node own = nodes.get(client.node());
            put(own.id(), own.role(), nowhere, own.lease());
        }

        void crash() {
            becomeUnreachable();
            standsStill = true;
        }
    }

    ScriptedCluster(Path folder) throws IOException {
        this.folder = folder;
        try (Transport closed = Transport.listen(Address.loopback(0), Transport.Mode.DIRECT)) {
            nowhere = closed.address();
        }
        clock.eachRound(() -> expiry.due(term, topology(), LEADER).forEach(this::change));
    }

    Member addCoordinator() throws IOException {
        return new Member();
    }

    ScriptedGroup addGroup() throws IOException {
        Transport transport = listen();
        int node = nodes.size() + 1;
        groups.add(Topology.ReplicaGroup.foundedBy(groups.size() + 1, List.of(node)));
        put(node, Topology.Role.DATANODE, transport.address(), 0);
        Transport catalog = listen();
        answerAsCatalog(catalog, null);
        ClusterClient client = new ClusterClient(transport, List.of(catalog.address()), clock);
        return new ScriptedGroup(groups.size(), client);
    }

    void electAnotherLeader() {
        term++;
    }

    long leaseOf(Member member) {
        return topology().leaseOf(member.client.node());
    }

    private Transport listen() throws IOException {
        return parts.add(Transport.listen(Address.loopback(0), Transport.Mode.DIRECT));
    }

    /// Each caller has a way of its own to the catalog, so that one can be cut off.
    private void answerAsCatalog(Transport way, Member caller) {
        answer(way, caller, ClusterClient.AreYouLeader.class, _ -> Done.DONE);
        answer(way, caller, CatalogMessages.ReadTopology.class, _ -> topology());
        answer(
                way,
                caller,
                CatalogMessages.ChangeTopology.class,
                request -> change(request.change()));
        answer(way, caller, RenewLease.class, request -> expiry.renew(term, topology(), request));
        answer(
                way,
                caller,
                CatalogMessages.TakeTimestamps.class,
                _ -> new CatalogMessages.Moment(++timestamp, 0, version, settled, true));
        answer(way, caller, CatalogMessages.Enrol.class, request -> enrol(request.node()));
    }

    private <R, Q extends Request<R>> void answer(
            Transport way, Member caller, Class<Q> type, Function<Q, R> handler) {
        way.handle(
                type,
                request -> {
                    if (caller != null && caller.cutOffFromCatalog) {
                        throw SqlError.of(SqlState.NODE_UNREACHABLE, "cut off");
                    }
                    return handler.apply(request);
                });
    }

    private CatalogMessages.Enrolled enrol(TopologyChange.Register arrival) {
        int id = nodes.size() + 1;
        put(id, arrival.role(), arrival.address(), 0);
        return new CatalogMessages.Enrolled(name, id, topology());
    }

    private Topology change(TopologyChange change) {
        for (Topology.Node node : List.copyOf(nodes.values())) {
            if (change instanceof TopologyChange.Register again
                    && again.identity().equals(node.identity())) {
                put(node.id(), node.role(), node.address(), version + 1);
            } else if (change.equals(new TopologyChange.RevokeLease(node.id(), node.lease()))) {
                put(node.id(), node.role(), node.address(), 0);
            }
        }
        return topology();
    }

    private void put(int id, Topology.Role role, Address address, long lease) {
        nodes.put(
                id,
                new Topology.Node(
                        id,
                        new UUID(0, id),
                        role,
                        address,
                        true,
                        Topology.State.ACTIVE,
                        lease,
                        false));
        version++;
    }

    private Topology topology() {
        return new Topology(
                version,
                1,
                List.copyOf(nodes.values()),
                Topology.EMPTY.catalog(),
                List.copyOf(groups));
    }

    static void assertFails(SqlState state, Runnable work) {
        assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        SqlError.class, error -> assertThat(error.state()).isEqualTo(state));
    }

    @Override
    public void close() {
        parts.close();
    }
}

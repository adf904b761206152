package io.coppice.coordinator.cluster;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Topology;
import io.coppice.cluster.catalog.CatalogService;
import io.coppice.cluster.client.CatalogMessages;
import io.coppice.cluster.client.CloseStack;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.NodeAccess;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.cluster.client.PeriodicTask;
import io.coppice.cluster.client.Scheduler;
import io.coppice.cluster.client.TopologyChange;
import io.coppice.cluster.lock.LockWaits;
import io.coppice.cluster.shard.ShardMessages;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.exec.Cancellation;
import io.coppice.engine.exec.Parallel;
import io.coppice.transport.Address;
import io.coppice.transport.Request;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A coordinator's place in the cluster: its replica of the catalog, and its way to every other node.
public final class Cluster implements AutoCloseable {
    /// @param node where it takes requests from other nodes, with port zero for any
    /// @param peers the `node` of every coordinator; none if this is the only one
    /// @param datanodes how many must join before the replica groups are formed
    /// @param replicas the size of each group
    public record Options(
            Path folder,
            Address node,
            List<Address> peers,
            int datanodes,
            int replicas,
            Transport.Mode mode,
            NodeAccess access) {
        public Options(
                Path folder,
                Address node,
                List<Address> peers,
                int datanodes,
                int replicas,
                Transport.Mode mode) {
            this(folder, node, peers, datanodes, replicas, mode, NodeAccess.TRUSTING);
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
    private static final Duration PATIENCE_WITH_GROUPS = Duration.ofSeconds(60);

    private final CloseStack parts = new CloseStack();
    private final Options options;
    private final NodeFolder folder;
    private final ClusterClient client;
    private final LockWaits waits;
    private final ActiveSnapshots snapshots;
    private final StatisticsCache statistics;
    private final AtomicReference<Catalog> cached =
            new AtomicReference<>(new Catalog(0, List.of()));
    private final Usage usage = new Usage(() -> requireNonNull(cached.get()));

    /// Starts the catalog's replica, and waits until the catalog has a leader.
    ///
    /// @param hasPasswordFile whether the bootstrap role has a password that the catalog does not know
    /// @throws IOException with a message for the operator, if the folder or the port is in use
    public Cluster(Options options, boolean hasPasswordFile) throws IOException {
        this.options = options;
        try {
            folder =
                    parts.add(
                            NodeFolder.open(
                                    options.folder(),
                                    Topology.Role.COORDINATOR,
                                    options.node().port() == 0));
            Transport transport =
                    parts.add(
                            Transport.listen(
                                    options.node(),
                                    options.mode(),
                                    options.access().certificates()));
            List<Address> coordinators =
                    options.peers().isEmpty() ? List.of(transport.address()) : options.peers();
            if (!coordinators.contains(transport.address())) {
                throw new IOException(
                        "the peers "
                                + coordinators
                                + " do not include this node, "
                                + transport.address());
            }
            client = new ClusterClient(transport, coordinators);
            waits = new LockWaits(client);
            snapshots = new ActiveSnapshots(client::readableNow, this::catalogSince);
            statistics = new StatisticsCache(client, () -> requireNonNull(cached.get()), usage);
            parts.add(
                    new CatalogService(
                            folder,
                            coordinators,
                            client,
                            options.access().isUnguarded(),
                            hasPasswordFile));
            parts.add(
                    PeriodicTask.every(
                            Duration.ofMillis(500), "leader-watch", client::reviewLeaders));
            parts.add(
                    PeriodicTask.every(
                            Duration.ofMillis(250), "coordinator-heartbeat", this::beat));
            parts.add(
                    PeriodicTask.every(
                            Duration.ofSeconds(1), "statistics", statistics::reviewWritten));
            parts.add(client::stop);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    /// Waits until the replica groups are formed and each has a leader. A group that stays without
    /// one is passed over in the end, since the operator needs a session to deal with it.
    public void awaitReady() {
        Scheduler clock = client.scheduler();
        long deadline = clock.after(PATIENCE_WITH_GROUPS);
        while (true) {
            client.requireRunning();
            try {
                beat();
                if (topology().groups().isEmpty()) {
                    deadline = clock.after(PATIENCE_WITH_GROUPS);
                } else {
                    if (!clock.hasPassed(deadline)) {
                        catalog().servingGroups().forEach(client::leaderOf);
                    }
                    return;
                }
            } catch (SqlError e) {
                if (e.state() != SqlState.CANNOT_CONNECT_NOW) {
                    throw e;
                }
                LOG.warn("Not ready yet: {}", e.getMessage());
            }
            clock.sleep(Duration.ofMillis(20));
        }
    }

    /// Reports this node's oldest snapshot, and returns the cluster's.
    public synchronized long beat() {
        if (topology().groups().isEmpty()) {
            client.change(new TopologyChange.FormGroups(options.datanodes(), options.replicas()));
        }
        return client.heartbeat(snapshots.oldest(client.now().timestamp()));
    }

    /// A snapshot, and the catalog of the same moment. Close the snapshot after use.
    public Snapshot takeSnapshot() {
        if (topology().node(client.node()).state() == Topology.State.REMOVED) {
            throw SqlError.of(
                    SqlState.ADMIN_SHUTDOWN, "this coordinator has been removed from the cluster");
        }
        return snapshots.take();
    }

    /// The newest committed catalog.
    public Catalog catalog() {
        return catalogSince(client.now().catalogVersion());
    }

    private Catalog catalogSince(long version) {
        Catalog known = requireNonNull(cached.get());
        if (known.version() >= version) {
            return known;
        }
        CatalogMessages.CatalogUpdate update =
                client.callAgainIfLost(
                        Topology.CATALOG_GROUP, new CatalogMessages.ReadCatalog(known.version()));
        return cached.accumulateAndGet(
                update.applyTo(known),
                (old, fresh) -> fresh.version() > old.version() ? fresh : old);
    }

    /// Every shard, as its group's leader has it now.
    public List<ShardMessages.ShardReport> shards() {
        return catalog().servingGroups().stream()
                .flatMap(
                        group -> {
                            ShardMessages.ListShards request =
                                    new ShardMessages.ListShards(group, List.of());
                            return client.callAgainIfLost(group, request).shards().stream();
                        })
                .toList();
    }

    public Usage usage() {
        return usage;
    }

    /// Sends nodes a request, all at once, and returns the replies by node. Those out of reach give none.
    public <R> Map<Integer, R> askEach(List<Topology.Node> nodes, Request<R> request) {
        Map<Integer, R> replies = new ConcurrentHashMap<>();
        Parallel.run(
                nodes.size(),
                index -> {
                    try {
                        replies.put(
                                nodes.get(index).id(),
                                transport().call(nodes.get(index).address(), request));
                    } catch (SqlError e) {
                        if (!ClusterClient.wasNotCarriedOut(e)
                                && !ClusterClient.mayHaveBeenCarriedOut(e)) {
                            throw e;
                        }
                    }
                },
                new Cancellation());
        return replies;
    }

    public NodeFolder folder() {
        return folder;
    }

    public Address address() {
        return transport().address();
    }

    public Transport transport() {
        return client.transport();
    }

    public Topology topology() {
        return client.topology();
    }

    /// Asks the catalog, as `topology()` lacks one that has joined since the last heartbeat.
    public List<Topology.Node> coordinators() {
        return client.currentTopology().nodes(Topology.Role.COORDINATOR);
    }

    public ClusterClient client() {
        return client;
    }

    public LockWaits waits() {
        return waits;
    }

    public StatisticsCache statistics() {
        return statistics;
    }

    @Override
    public void close() {
        parts.close();
    }
}

package io.coppice.coordinator.cluster;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.client.CatalogMessages;
import io.coppice.catalog.client.Chore;
import io.coppice.catalog.client.ClusterClient;
import io.coppice.catalog.client.NodeFolder;
import io.coppice.catalog.client.Parts;
import io.coppice.catalog.lock.Waits;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Topology;
import io.coppice.catalog.service.CatalogService;
import io.coppice.catalog.shard.ShardMessages;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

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
            Transport.Mode mode) {}

    private final Parts parts = new Parts();
    private final Options options;
    private final ClusterClient client;
    private final Waits waits;
    private final Snapshots snapshots = new Snapshots();
    private final StatisticsCache statistics;
    private final AtomicReference<Catalog> cached =
            new AtomicReference<>(new Catalog(0, List.of()));

    /// Starts the catalog's replica, and waits until the catalog has a leader.
    ///
    /// @throws IOException with a message for the operator, if the folder or the port is in use
    public Cluster(Options options) throws IOException {
        this.options = options;
        try {
            NodeFolder folder =
                    parts.add(NodeFolder.open(options.folder(), Topology.Role.COORDINATOR));
            Transport transport = parts.add(Transport.listen(options.node(), options.mode()));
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
            waits = new Waits(client);
            statistics = new StatisticsCache(client, () -> requireNonNull(cached.get()));
            parts.add(new CatalogService(folder.resolve("catalog"), coordinators, client));
            client.register(folder);
            parts.add(Chore.every(Duration.ofMillis(250), "coordinator-heartbeat", this::beat));
            parts.add(Chore.every(Duration.ofSeconds(1), "statistics", statistics::reviewWritten));
            parts.add(client::stop);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    /// Waits until the replica groups are formed and each has a leader.
    public void awaitReady() {
        while (true) {
            try {
                beat();
                if (!topology().groups().isEmpty()) {
                    topology().groupIds().forEach(client::leaderOf);
                    return;
                }
            } catch (SqlError e) {
                if (e.state() != SqlState.CANNOT_CONNECT_NOW) {
                    throw e;
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    /// Reports this node's oldest snapshot, and returns the cluster's.
    public synchronized long beat() {
        if (topology().groups().isEmpty()) {
            client.callAgainIfLost(
                    Topology.CATALOG_GROUP,
                    new CatalogMessages.FormGroups(options.datanodes(), options.replicas()));
        }
        return client.heartbeat(snapshots.oldest(client.now().timestamp()));
    }

    /// A snapshot, and the catalog of the same moment. Close the snapshot after use.
    public Snapshot takeSnapshot() {
        return snapshots.take(
                snapshot -> {
                    while (true) {
                        CatalogMessages.Moment moment = client.now();
                        Catalog catalog = catalogSince(moment.catalogVersion());
                        if (catalog.version() == moment.catalogVersion()) {
                            snapshot.set(moment.timestamp(), catalog);
                            return;
                        }
                    }
                });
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
        CatalogMessages.CatalogContent content =
                client.callAgainIfLost(Topology.CATALOG_GROUP, new CatalogMessages.ReadCatalog());
        return cached.accumulateAndGet(
                new Catalog(content.version(), content.entries()),
                (old, fresh) -> fresh.version() > old.version() ? fresh : old);
    }

    /// Every shard, as its group's leader has it now.
    public List<ShardMessages.ShardReport> shards() {
        return topology().groupIds().stream()
                .flatMap(
                        group ->
                                client
                                        .callAgainIfLost(
                                                group,
                                                new ShardMessages.ListShards(group, List.of()))
                                        .shards()
                                        .stream())
                .toList();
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

    public ClusterClient client() {
        return client;
    }

    public Waits waits() {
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

package io.coppice.datanode;

import io.coppice.catalog.model.Topology;
import io.coppice.cluster.client.CloseStack;
import io.coppice.cluster.client.ClusterClient;
import io.coppice.cluster.client.DiskReserve;
import io.coppice.cluster.client.NodeAccess;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.consensus.SharedLog;
import io.coppice.datanode.access.Storage;
import io.coppice.datanode.fragment.FragmentService;
import io.coppice.datanode.group.ReplicaGroups;
import io.coppice.datanode.maintenance.Backlog;
import io.coppice.datanode.rows.NodeIndexes;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A running datanode.
public final class Datanode implements AutoCloseable {
    /// @param node where it takes requests, with port zero for any; replicated groups use the next port too
    /// @param sharedLog that of a coordinator which is embedded in this process
    public record Options(
            Path folder,
            Address node,
            List<Address> coordinators,
            Transport.Mode mode,
            NodeAccess access,
            @Nullable SharedLog sharedLog) {
        public Options(
                Path folder,
                Address node,
                List<Address> coordinators,
                Transport.Mode mode,
                NodeAccess access) {
            this(folder, node, coordinators, mode, access, null);
        }

        public Options(Path folder, Address node, List<Address> coordinators, Transport.Mode mode) {
            this(folder, node, coordinators, mode, NodeAccess.TRUSTING);
        }
    }

    private final CloseStack parts = new CloseStack();
    private final NodeFolder folder;
    private final Transport transport;
    private final ClusterClient cluster;
    private final ReplicaGroups groups;
    private final Storage storage;

    /// Joins the cluster, waiting until its catalog has a leader, and recovers the folder's groups.
    ///
    /// @throws IOException with a message for the operator, if the folder or the port is in use
    public Datanode(Options options) throws IOException {
        try {
            folder =
                    parts.add(
                            NodeFolder.open(
                                    options.folder(),
                                    Topology.Role.DATANODE,
                                    options.node().port() == 0));
            transport =
                    parts.add(
                            Transport.listen(
                                    options.node(),
                                    options.mode(),
                                    options.access().certificates()));
            cluster = new ClusterClient(transport, options.coordinators());
            cluster.register(folder, List.of(), options.access().isUnguarded());
            NodeIndexes indexes =
                    parts.add(new NodeIndexes(folder.resolve("indexes"), folder.disk()));
            groups = parts.add(new ReplicaGroups(folder, options.sharedLog(), indexes, cluster));
            parts.add(indexes::stopCleaning);
            parts.add(cluster::stop);
            storage = new GroupStorage(transport, groups);
            parts.add(new FragmentService(transport, storage, folder.spill()));
            new GroupRequests(transport, groups).answerAll();
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    public DiskReserve disk() {
        return folder.disk();
    }

    Storage storage() {
        return storage;
    }

    /// One for each replica that it holds.
    public List<Backlog> backlogs() {
        return groups.backlogs();
    }

    /// @throws SqlError if it cannot reach the catalog's leader
    public void checkHealth() {
        cluster.now();
    }

    public Address address() {
        return transport.address();
    }

    @Override
    public void close() {
        parts.close();
    }

    /// See [ClusterClient#termination].
    public CompletableFuture<Boolean> termination() {
        return cluster.termination();
    }
}

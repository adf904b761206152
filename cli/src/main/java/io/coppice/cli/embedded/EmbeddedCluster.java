package io.coppice.cli.embedded;

import io.coppice.cli.monitor.Monitor;
import io.coppice.cluster.client.DiskReserve;
import io.coppice.cluster.client.NodeAccess;
import io.coppice.cluster.client.NodeFolder;
import io.coppice.consensus.Durable;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.jdbc.CoppiceUrl;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/// A coordinator and its datanodes in this JVM. They run the same code as nodes on separate machines.
public final class EmbeddedCluster implements AutoCloseable {
    public static final int DEFAULT_DATANODES = 2;

    private static final String DATANODE_FOLDER = "datanode-";

    private final Coordinator coordinator;
    private final List<Datanode> datanodes = new ArrayList<>();

    private EmbeddedCluster(Coordinator coordinator) {
        this.coordinator = coordinator;
    }

    /// Starts the default cluster on a free port.
    public static EmbeddedCluster start(Path folder) throws IOException {
        return start(folder, 0, DEFAULT_DATANODES, Transport.Mode.DIRECT);
    }

    /// Returns once it serves clients on loopback.
    ///
    /// @param port zero for any free one
    /// @param datanodeCount for a new cluster; one that exists starts the datanodes that it has
    /// @throws IOException with one line for the operator, if the port or the folder is in use
    public static EmbeddedCluster start(
            Path folder, int port, int datanodeCount, Transport.Mode mode) throws IOException {
        return start(
                folder, Coordinator.Service.plain(Address.loopback(port)), datanodeCount, mode);
    }

    public static EmbeddedCluster start(
            Path folder, Coordinator.Service service, int datanodeCount, Transport.Mode mode)
            throws IOException {
        // A folder that has other things too is left as it is. Those of the nodes are always
        // private.
        if (!Files.exists(folder)
                || (Files.isDirectory(folder) && Durable.list(folder).isEmpty())) {
            NodeFolder.makePrivate(folder);
        }
        int count = datanodesIn(folder) > 0 ? datanodesIn(folder) : datanodeCount;
        EmbeddedCluster cluster =
                new EmbeddedCluster(
                        new Coordinator(
                                new Cluster.Options(
                                        folder.resolve("coordinator"),
                                        Address.loopback(0),
                                        List.of(),
                                        count,
                                        1,
                                        mode),
                                service));
        try {
            // The last comes first, so that a start which is cut short leaves the right count
            // behind.
            Durable.createDirectories(folder.resolve(DATANODE_FOLDER + count));
            for (int number = 1; number <= count; number++) {
                Path own = folder.resolve(DATANODE_FOLDER + number);
                List<Address> coordinators = List.of(cluster.coordinator.nodeAddress());
                cluster.add(
                        new Datanode(
                                new Datanode.Options(
                                        own,
                                        Address.loopback(0),
                                        coordinators,
                                        mode,
                                        NodeAccess.TRUSTING,
                                        cluster.coordinator.folder().sharedLog())));
            }
            cluster.coordinator.awaitReady();
            return cluster;
        } catch (IOException | RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The coordinator passes the failure on.
    private void add(Datanode datanode) {
        datanodes.add(datanode);
        datanode.termination()
                .whenComplete(
                        (_, failure) -> {
                            if (failure != null) {
                                coordinator.fail(SqlError.from(failure).report().message());
                            }
                        });
    }

    /// Fails with the reason if one of its nodes cannot go on.
    public CompletableFuture<?> termination() {
        return coordinator.termination();
    }

    /// The number of datanodes of the cluster in a folder, or zero if it holds none.
    public static int datanodesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return 0;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.matches(DATANODE_FOLDER + "\\d{1,3}"))
                    .mapToInt(name -> Integer.parseInt(name.substring(DATANODE_FOLDER.length())))
                    .max()
                    .orElse(0);
        }
    }

    public void reportTo(Monitor monitor) {
        datanodes.forEach(monitor::watch);
        monitor.ready(coordinator::checkHealth);
    }

    /// Those of all its nodes.
    public List<DiskReserve> disks() {
        return Lists.append(Lists.map(datanodes, Datanode::disk), coordinator.disk());
    }

    public int port() {
        return coordinator.port();
    }

    /// The JDBC URL of the default database.
    public String url() {
        return "jdbc:coppice://127.0.0.1:" + port() + "/" + CoppiceUrl.DEFAULT_NAME;
    }

    @Override
    public void close() throws IOException {
        try (coordinator) {
            coordinator.stopServing();
            for (Datanode datanode : datanodes) {
                datanode.close();
            }
        }
    }
}

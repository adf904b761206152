package io.coppice.cli;

import io.coppice.cluster.client.CloseStack;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.engine.collect.Lists;
import io.coppice.jdbc.CoppiceUrl;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;

/// Nodes in this JVM that behave as separate ones do: they talk over TCP, and keep three copies.
final class TrainingCluster implements AutoCloseable {
    private static final int COPIES = 3;
    private static final int ATTEMPTS_AT_PORTS = 100;

    /// A node's port and the next, held until the node starts.
    private record Ports(ServerSocket requests, ServerSocket replication) {
        Address address() {
            return Address.loopback(requests.getLocalPort());
        }

        Address release() throws IOException {
            requests.close();
            replication.close();
            return address();
        }
    }

    private final CloseStack parts = new CloseStack();
    private final List<Coordinator> coordinators = new ArrayList<>();

    TrainingCluster(Path folder) throws IOException, InterruptedException, ExecutionException {
        try {
            start(folder);
        } catch (IOException | InterruptedException | ExecutionException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private void start(Path folder) throws IOException, InterruptedException, ExecutionException {
        List<Ports> reserved = new ArrayList<>();
        while (reserved.size() < COPIES) {
            reserved.add(reserve());
        }
        List<Address> peers = Lists.map(reserved, Ports::address);
        // Each waits for the others, so the first to fail must be heard.
        CompletionService<Coordinator> starting =
                new ExecutorCompletionService<>(Thread.ofPlatform().daemon()::start);
        for (Ports ports : reserved) {
            Address node = ports.release();
            Cluster.Options options =
                    new Cluster.Options(
                            folderOf(node, folder),
                            node,
                            peers,
                            COPIES,
                            COPIES,
                            Transport.Mode.TCP);
            var _ = starting.submit(() -> parts.add(new Coordinator(options, Address.loopback(0))));
        }
        while (coordinators.size() < COPIES) {
            coordinators.add(starting.take().get());
        }
        for (int i = 0; i < COPIES; i++) {
            Address node = reserve().release();
            Datanode.Options options =
                    new Datanode.Options(folderOf(node, folder), node, peers, Transport.Mode.TCP);
            parts.add(new Datanode(options));
        }
        coordinators.forEach(Coordinator::awaitReady);
    }

    private static Path folderOf(Address node, Path folder) {
        return folder.resolve("node-" + node.port());
    }

    private Ports reserve() throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS_AT_PORTS; attempt++) {
            ServerSocket requests = bind(0);
            try {
                return new Ports(requests, bind(requests.getLocalPort() + 1));
            } catch (BindException | IllegalArgumentException _) {
                // The next port is taken, or there is none.
            }
        }
        throw new IOException("no two neighbouring ports are free");
    }

    private ServerSocket bind(int port) throws IOException {
        return parts.add(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    }

    /// One for each coordinator. The one that leads the catalog runs other code than the rest.
    List<String> urls() {
        return Lists.map(
                coordinators,
                each -> "jdbc:coppice://127.0.0.1:" + each.port() + "/" + CoppiceUrl.DEFAULT_NAME);
    }

    @Override
    public void close() {
        coordinators.forEach(Coordinator::stopServing);
        parts.close();
    }
}

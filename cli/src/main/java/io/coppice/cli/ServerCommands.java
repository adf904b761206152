package io.coppice.cli;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.monitor.Monitor;
import io.coppice.cluster.client.NodeAccess;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.transport.Address;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The commands that run a server in the foreground until SIGTERM.
final class ServerCommands {
    private static final int MAX_DATANODES = 64;

    private ServerCommands() {}

    @Command(name = "start", description = "Runs a coordinator and its datanodes in one JVM.")
    static final class Start implements Callable<Integer> {
        @Option(
                names = "--data",
                paramLabel = "DIR",
                description = "The data folder, made if it is missing.")
        Path data = Path.of("coppice-data");

        @CommandLine.Mixin ClientOptions clients = new ClientOptions();

        @CommandLine.Mixin OperatorOptions operator = new OperatorOptions();

        @Option(
                names = "--datanodes",
                paramLabel = "N",
                description = "The datanodes of a new cluster; 2 if not given.")
        @Nullable Integer datanodes;

        @Override
        public Integer call() throws IOException {
            int existing = EmbeddedCluster.datanodesIn(data);
            if (datanodes != null && existing > 0 && existing != datanodes) {
                throw new IOException(
                        "data folder "
                                + data
                                + " holds a cluster of "
                                + existing
                                + " datanodes, not "
                                + datanodes);
            }
            int count =
                    within(
                            "--datanodes",
                            Objects.requireNonNullElse(
                                    datanodes, EmbeddedCluster.DEFAULT_DATANODES),
                            1,
                            MAX_DATANODES);
            try (ServerLifetime lifetime = new ServerLifetime()) {
                Monitor monitor = lifetime.add(operator.monitor());
                Coordinator.Service service = clients.service(operator.insecure, monitor.meters());
                EmbeddedCluster cluster =
                        lifetime.add(
                                EmbeddedCluster.start(data, service, count, Transport.Mode.DIRECT));
                cluster.reportTo(monitor);
                String where =
                        "on %s:%d with %d datanodes, data in %s"
                                .formatted(
                                        clients.host,
                                        cluster.port(),
                                        EmbeddedCluster.datanodesIn(data),
                                        data);
                return lifetime.serve(where + monitor.whereabouts(), cluster.termination());
            }
        }
    }

    @Command(name = "coordinator", description = "Runs one coordinator.")
    @SuppressWarnings("NullAway.Init") // picocli fills in the required options.
    static final class CoordinatorNode implements Callable<Integer> {
        @CommandLine.Mixin NodeOptions node = new NodeOptions();

        @CommandLine.Mixin ClientOptions clients = new ClientOptions();

        @CommandLine.Mixin OperatorOptions operator = new OperatorOptions();

        @Option(
                names = "--peers",
                paramLabel = "HOST:PORT",
                split = ",",
                required = true,
                description = "Every coordinator's --node.")
        List<Address> peers;

        @Option(
                names = "--replicas",
                paramLabel = "N",
                description = "The copies of each shard: 1 or 3.")
        int replicas = 1;

        @Option(
                names = "--datanodes",
                paramLabel = "N",
                description = "The datanodes that a new cluster waits for; at least --replicas.")
        int datanodes = 1;

        @Override
        public Integer call() throws IOException {
            NodeAccess access = node.check(operator.insecure);
            if (access.isUnguarded() && clients.passwordFile != null) {
                throw new IOException(NodeAccess.refusal(node.address).getMessage());
            }
            if (!peers.contains(node.address)) {
                throw new IOException(
                        "--peers must list this coordinator's own --node, " + node.address);
            }
            if (replicas != 1 && replicas != 3) {
                throw new IOException("--replicas must be 1 or 3");
            }
            Cluster.Options options =
                    new Cluster.Options(
                            node.data,
                            node.address,
                            peers,
                            Math.max(replicas, within("--datanodes", datanodes, 1, MAX_DATANODES)),
                            replicas,
                            Transport.Mode.TCP,
                            access);
            try (ServerLifetime lifetime = new ServerLifetime()) {
                Monitor monitor = lifetime.add(operator.monitor());
                Coordinator.Service service = clients.service(operator.insecure, monitor.meters());
                Coordinator coordinator = lifetime.add(new Coordinator(options, service));
                lifetime.add(coordinator::stopServing);
                coordinator.awaitReady();
                monitor.ready(coordinator::checkHealth);
                String where =
                        "on %s:%d as coordinator %s"
                                .formatted(clients.host, coordinator.port(), node.address);
                return lifetime.serve(where + monitor.whereabouts(), coordinator.termination());
            }
        }
    }

    @Command(name = "datanode", description = "Runs one datanode.")
    @SuppressWarnings("NullAway.Init") // picocli fills in the required options.
    static final class DataNode implements Callable<Integer> {
        @CommandLine.Mixin NodeOptions node = new NodeOptions();

        @Option(
                names = "--join",
                paramLabel = "HOST:PORT",
                split = ",",
                required = true,
                description = "The coordinators' --node addresses.")
        List<Address> coordinators;

        @CommandLine.Mixin OperatorOptions operator = new OperatorOptions();

        @Override
        public Integer call() throws IOException {
            Datanode.Options options =
                    new Datanode.Options(
                            node.data,
                            node.address,
                            coordinators,
                            Transport.Mode.TCP,
                            node.check(operator.insecure));
            try (ServerLifetime lifetime = new ServerLifetime()) {
                Monitor monitor = lifetime.add(operator.monitor());
                Datanode datanode = lifetime.add(new Datanode(options));
                monitor.watch(datanode);
                monitor.ready(datanode::checkHealth);
                return lifetime.serve(
                        "as datanode " + node.address + monitor.whereabouts(),
                        datanode.termination());
            }
        }
    }

    private static int within(String option, int value, int min, int max) throws IOException {
        if (value < min || value > max) {
            throw new IOException(option + " must be between " + min + " and " + max);
        }
        return value;
    }
}

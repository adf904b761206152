package io.coppice.cli;

import io.coppice.cli.embedded.EmbeddedCluster;
import io.coppice.cli.embedded.Shutdown;
import io.coppice.cli.monitor.Monitor;
import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.cluster.Cluster;
import io.coppice.datanode.Datanode;
import io.coppice.transport.Address;
import io.coppice.transport.Certificates;
import io.coppice.transport.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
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
            Monitor monitor = operator.monitor();
            EmbeddedCluster cluster =
                    EmbeddedCluster.start(
                            data,
                            clients.service(operator.insecure, monitor.meters()),
                            count,
                            Transport.Mode.DIRECT);
            Shutdown.closeAtExit(monitor, cluster);
            cluster.reportTo(monitor);
            return serve(
                    monitor,
                    "on "
                            + clients.host
                            + ":"
                            + cluster.port()
                            + " with "
                            + EmbeddedCluster.datanodesIn(data)
                            + " datanodes, data in "
                            + data,
                    new CompletableFuture<>());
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
            Certificates certificates = node.check(operator.insecure);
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
                            certificates);
            Monitor monitor = operator.monitor();
            Coordinator coordinator =
                    new Coordinator(options, clients.service(operator.insecure, monitor.meters()));
            Shutdown.closeAtExit(monitor, coordinator::stopServing, coordinator);
            coordinator.awaitReady();
            monitor.ready(coordinator::checkHealth);
            return serve(
                    monitor,
                    "on "
                            + clients.host
                            + ":"
                            + coordinator.port()
                            + " as coordinator "
                            + node.address,
                    coordinator.removal());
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
            Monitor monitor = operator.monitor();
            Datanode datanode =
                    new Datanode(
                            new Datanode.Options(
                                    node.data,
                                    node.address,
                                    coordinators,
                                    Transport.Mode.TCP,
                                    node.check(operator.insecure)));
            Shutdown.closeAtExit(monitor, datanode);
            monitor.watch(datanode);
            monitor.ready(datanode::checkHealth);
            return serve(monitor, "as datanode " + node.address, datanode.removal());
        }
    }

    private static int serve(Monitor monitor, String where, CompletableFuture<?> removal) {
        System.out.println("ready " + where + monitor.whereabouts());
        removal.join();
        System.out.println(
                "This node has been removed from the cluster. Its data folder can be deleted.");
        return 0;
    }

    private static int within(String option, int value, int min, int max) throws IOException {
        if (value < min || value > max) {
            throw new IOException(option + " must be between " + min + " and " + max);
        }
        return value;
    }
}

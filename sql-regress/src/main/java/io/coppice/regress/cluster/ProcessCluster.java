package io.coppice.regress.cluster;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.cli.embedded.Shutdown;
import io.coppice.transport.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Three coordinators and some datanodes with three replicas, each in a process of its own; or one
/// process of `coppice start`.
public final class ProcessCluster implements AutoCloseable {
    /// For tests, where many JVMs share few cores and none runs for long.
    public static final List<String> FRUGAL_JVM =
            List.of("-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private static final int COORDINATORS = 3;

    private final List<NodeProcess> nodes = new ArrayList<>();
    private final @Nullable Network network;

    /// Returns once every node is ready.
    ///
    /// @param relayed whether [#cut] is to work, at the price of a slower network
    /// @param jvmOptions by a node's data folder
    public ProcessCluster(
            Path folder, int datanodes, boolean relayed, Function<Path, List<String>> jvmOptions)
            throws IOException {
        int size = COORDINATORS + datanodes;
        network = relayed ? new Network(size) : null;
        List<Address> addresses = new ArrayList<>();
        for (int node = 1; node <= size; node++) {
            addresses.add(
                    new Address(relayed ? Network.hostOf(node) : "127.0.0.1", Ports.takeThree()));
        }
        String peers =
                addresses.stream()
                        .limit(COORDINATORS)
                        .map(Address::toString)
                        .collect(Collectors.joining(","));
        try {
            for (int node = 1; node <= size; node++) {
                Address address = addresses.get(node - 1);
                boolean coordinator = node <= COORDINATORS;
                Topology.Role role =
                        coordinator ? Topology.Role.COORDINATOR : Topology.Role.DATANODE;
                String command = role.name().toLowerCase(Locale.ROOT);
                Path data =
                        folder.resolve(command + "-" + (coordinator ? node : node - COORDINATORS));
                List<String> jvm = new ArrayList<>(jvmOptions.apply(data));
                if (network != null) {
                    jvm.add(network.attach(node, address.port(), folder));
                }
                List<String> arguments =
                        new ArrayList<>(List.of(command, "--node", address.toString()));
                arguments.addAll(
                        coordinator
                                ? List.of(
                                        "--peers",
                                        peers,
                                        "--replicas",
                                        "3",
                                        "--datanodes",
                                        "" + datanodes)
                                : List.of("--join", peers));
                nodes.add(new NodeProcess(role, address, data, jvm, arguments));
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
        launchAll();
    }

    /// Runs `coppice start`, which counts as one coordinator.
    public ProcessCluster(Path folder, Function<Path, List<String>> jvmOptions) throws IOException {
        network = null;
        Path data = folder.resolve("server");
        Address address = Address.loopback(Ports.takeThree());
        nodes.add(
                new NodeProcess(
                        Topology.Role.COORDINATOR,
                        address,
                        data,
                        jvmOptions.apply(data),
                        List.of("start")));
        launchAll();
    }

    private void launchAll() throws IOException {
        Shutdown.closeAtExit(this);
        try {
            for (NodeProcess node : nodes) {
                node.launch();
            }
            for (NodeProcess node : nodes) {
                node.awaitReady();
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    public List<NodeProcess> nodes() {
        return List.copyOf(nodes);
    }

    public List<NodeProcess> nodes(Topology.Role role) {
        return nodes.stream().filter(node -> node.role() == role).toList();
    }

    /// Reaches any coordinator that is up.
    public String url() {
        return nodes(Topology.Role.COORDINATOR).stream()
                .map(node -> "127.0.0.1:" + node.clientPort())
                .collect(Collectors.joining(",", "jdbc:coppice://", "/coppice"));
    }

    /// The node that leads a replica group, or with zero the catalog; none during an election.
    public Optional<NodeProcess> leaderOf(int group) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                PreparedStatement query =
                        connection.prepareStatement(
                                "SELECT port FROM coppice.nodes WHERE ? = ANY (leads)")) {
            query.setInt(1, group);
            ResultSet ports = query.executeQuery();
            int port = ports.next() ? ports.getInt(1) : 0;
            return nodes.stream().filter(node -> node.address().port() == port).findFirst();
        }
    }

    /// Cuts the links between a node and some others.
    public void cut(NodeProcess node, List<NodeProcess> others) {
        others.forEach(
                other ->
                        requireNonNull(network)
                                .cut(nodes.indexOf(node) + 1, nodes.indexOf(other) + 1));
    }

    public void heal() {
        requireNonNull(network).heal();
    }

    @Override
    public void close() throws IOException {
        nodes.forEach(NodeProcess::kill);
        if (network != null) {
            network.close();
        }
    }
}

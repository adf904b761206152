package io.coppice.bench;

import io.coppice.engine.collect.Lists;
import io.coppice.regress.cluster.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Three coordinators and some datanodes with three replicas, each `bin/coppice` in a process of its own.
final class NodeServers implements AutoCloseable {
    private static final int COORDINATORS = 3;

    private final List<Process> processes = new ArrayList<>();
    private final List<ProcessBuilder> nodes = new ArrayList<>();
    private final int clientPort;

    NodeServers(Path folder, int datanodes) throws IOException {
        List<Integer> ports = new ArrayList<>();
        while (ports.size() < COORDINATORS + datanodes) {
            ports.add(Ports.takeThree());
        }
        clientPort = ports.getFirst() + 2;
        String peers =
                String.join(",", Lists.map(ports.subList(0, COORDINATORS), NodeServers::address));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        for (int port : ports) {
            String role =
                    nodes.size() < COORDINATORS
                            ? "coordinator --peers %s --replicas 3 --datanodes %d --port %d"
                                    .formatted(peers, datanodes, port + 2)
                            : "datanode --join " + peers;
            add(role + " --node " + address(port), folder.resolve("node-" + port));
        }
        start();
    }

    /// Stops all nodes cleanly, and starts them again.
    void restart() throws IOException {
        processes.forEach(Process::destroy);
        processes.forEach(process -> process.onExit().join());
        processes.clear();
        start();
    }

    private void start() throws IOException {
        for (ProcessBuilder node : nodes) {
            processes.add(node.start());
        }
        for (Process process : processes) {
            if (!String.valueOf(process.inputReader().readLine()).startsWith("ready")) {
                close();
                throw new IOException("a node of the cluster did not start");
            }
        }
    }

    private static String address(int port) {
        return "127.0.0.1:" + port;
    }

    private void add(String words, Path data) {
        List<String> command = new ArrayList<>(List.of(Server.script().toString()));
        command.addAll(List.of(words.split(" ", -1)));
        command.addAll(List.of("--data", data.toString()));
        ProcessBuilder node =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        // By default each would take half of the machine's memory.
        node.environment().put("COPPICE_JAVA_OPTS", "-Xmx2g");
        nodes.add(node);
    }

    /// That of the first coordinator, whether or not it leads the catalog.
    String url() {
        return "jdbc:postgresql://" + address(clientPort) + "/coppice?user=coppice";
    }

    @Override
    public void close() {
        processes.forEach(Process::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }
}

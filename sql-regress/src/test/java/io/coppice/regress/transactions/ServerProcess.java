package io.coppice.regress.transactions;

import io.coppice.cli.Main;
import io.coppice.consensus.Durable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// `coppice start` in a JVM of its own, which closing kills without warning.
final class ServerProcess implements AutoCloseable {
    private static final String LISTEN = "0A";

    final int port;
    private final Path errors;
    private final Process process;

    ServerProcess(Path data) throws IOException {
        this(data, "-Xmx512m");
    }

    ServerProcess(Path data, String heap) throws IOException {
        errors = data.resolve("errors.log");
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                heap,
                                "-XX:TieredStopAtLevel=1"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("--"))
                .forEach(command::add);
        command.addAll(
                List.of(
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "start",
                        "--data",
                        data.resolve("cluster").toString(),
                        "--port",
                        "0"));
        process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
        Matcher address =
                Pattern.compile("\\Aready.*127\\.0\\.0\\.1:(\\d+)")
                        .matcher(String.valueOf(process.inputReader().readLine()));
        if (!address.find()) {
            close();
            throw new IOException("the server did not start: " + Files.readString(errors));
        }
        port = Integer.parseInt(address.group(1));
    }

    void signal(String name) throws IOException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                .start()
                .onExit()
                .join();
    }

    int awaitExitCode() {
        return process.onExit().join().exitValue();
    }

    String errors() throws IOException {
        return Files.readString(errors);
    }

    /// As Linux shows them.
    List<Integer> listeningPorts() throws IOException {
        Path proc = Path.of("/proc/" + process.pid());
        Set<String> sockets = new HashSet<>();
        for (Path descriptor : Durable.list(proc.resolve("fd"))) {
            try {
                sockets.add(Files.readSymbolicLink(descriptor).toString());
            } catch (NoSuchFileException _) {
                // It has been closed meanwhile.
            }
        }
        return Stream.of(
                        Files.readAllLines(proc.resolve("net/tcp")),
                        Files.readAllLines(proc.resolve("net/tcp6")))
                .flatMap(List::stream)
                .map(line -> line.strip().split("[ :]+", -1))
                .filter(
                        fields ->
                                fields[5].equals(LISTEN)
                                        && sockets.contains("socket:[" + fields[13] + "]"))
                .map(fields -> Integer.parseInt(fields[2], 16))
                .toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

package io.coppice.regress.transactions;

import io.coppice.cli.Main;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// `coppice start` in a JVM of its own, which closing kills without warning.
final class ServerProcess implements AutoCloseable {
    final int port;
    private final Process process;

    ServerProcess(Path data) throws IOException {
        this(data, "-Xmx512m");
    }

    ServerProcess(Path data, String heap) throws IOException {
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
        Path errors = data.resolve("errors.log");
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

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

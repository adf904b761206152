package io.coppice.regress.cluster;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Topology;
import io.coppice.cli.Main;
import io.coppice.regress.power.PowerSwitch;
import io.coppice.transport.Address;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One node, or all those of `coppice start`, in a JVM of its own. What it logs is appended to a file beside its data folder.
public final class NodeProcess {
    private static final Duration TIME_TO_START = Duration.ofMinutes(3);

    private final Topology.Role role;
    private final Address address;
    private final Path data;
    private final List<String> command = new ArrayList<>();
    private volatile @Nullable Process process;

    /// @param arguments those of `coppice`, but for the data folder and the client port
    NodeProcess(
            Topology.Role role,
            Address address,
            Path data,
            List<String> jvmOptions,
            List<String> arguments) {
        this.role = role;
        this.address = address;
        this.data = data;
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("--"))
                .forEach(command::add);
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(arguments);
        command.addAll(List.of("--data", data.toString()));
        if (role == Topology.Role.COORDINATOR) {
            command.addAll(List.of("--port", Integer.toString(clientPort())));
        }
    }

    public Topology.Role role() {
        return role;
    }

    public Address address() {
        return address;
    }

    public Path data() {
        return data;
    }

    public Path log() {
        return data.resolveSibling(this + ".log");
    }

    int clientPort() {
        return address.port() + 2;
    }

    /// That of a coordinator.
    public String url() {
        return "jdbc:coppice://127.0.0.1:" + clientPort() + "/coppice";
    }

    /// Does not wait: the nodes of a new cluster get ready together.
    public void launch() throws IOException {
        process =
                new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                        .start();
    }

    public void awaitReady() throws IOException {
        Process started = requireNonNull(process);
        boolean ready =
                CompletableFuture.supplyAsync(() -> saysReady(started), Thread::startVirtualThread)
                        .completeOnTimeout(false, TIME_TO_START.toSeconds(), TimeUnit.SECONDS)
                        .join();
        if (!ready) {
            throw new IOException(this + " did not start:\n" + Files.readString(log()));
        }
    }

    private static boolean saysReady(Process started) {
        return started.inputReader().lines().anyMatch(line -> line.startsWith("ready"));
    }

    public boolean isAlive() {
        Process started = process;
        return started != null && started.isAlive();
    }

    /// SIGKILL.
    public void kill() {
        Process started = process;
        if (started != null) {
            started.destroyForcibly().onExit().join();
        }
    }

    /// Has the power cut within a second. It needs [PowerSwitch#jvmOptions].
    public void orderPowerCut(long seed) throws IOException {
        requireNonNull(process).outputWriter().append(Long.toString(seed)).append('\n').flush();
    }

    public void awaitPowerCut() throws IOException {
        int exitCode = requireNonNull(process).onExit().join().exitValue();
        if (exitCode != PowerSwitch.CUT) {
            throw new IOException(
                    this + " ended with code " + exitCode + ":\n" + Files.readString(log()));
        }
    }

    public void pause() throws IOException {
        signal("STOP");
    }

    public void resume() throws IOException {
        signal("CONT");
    }

    private void signal(String name) throws IOException {
        String line = "kill -" + name + " " + requireNonNull(process).pid();
        if (new ProcessBuilder("sh", "-c", line).inheritIO().start().onExit().join().exitValue()
                != 0) {
            throw new IOException(this + " could not be sent SIG" + name);
        }
    }

    @Override
    public String toString() {
        return data.getFileName().toString();
    }
}

package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/// Runs other programs, as their users do.
final class Programs {
    private Programs() {}

    /// Skips the test unless the program is on the `PATH`, and its version starts as given.
    static void assumeInstalled(String program, String versionOption, String version) {
        String said;
        try {
            said = run(List.of(program, versionOption));
        } catch (IOException _) {
            said = "";
        }
        Assumptions.assumeTrue(said.startsWith(version), "needs " + version);
    }

    /// What it printed on both streams. It must succeed, and end by itself.
    static String run(List<String> command) throws IOException {
        return run(new ProcessBuilder(command));
    }

    static String run(ProcessBuilder program) throws IOException {
        Process process = program.redirectErrorStream(true).start();
        CompletableFuture.delayedExecutor(3, TimeUnit.MINUTES).execute(process::destroyForcibly);
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as("%s printed %s", program.command().getFirst(), output)
                .isZero();
        return output;
    }

    /// The command that starts another JVM with this one's class path.
    static List<String> java(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "--enable-native-access=ALL-UNNAMED",
                                "--sun-misc-unsafe-memory-access=allow",
                                "-cp",
                                System.getProperty("java.class.path")),
                        Stream.of(arguments))
                .toList();
    }
}

package io.coppice.cli;

import io.coppice.cli.monitor.Monitor;
import io.coppice.transport.Address;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of every server.
final class OperatorOptions {
    /// [ConfigFile] has read it before the arguments are parsed.
    @Option(
            names = ConfigFile.OPTION,
            paramLabel = "FILE",
            description = "Holds options and settings, as lines of NAME = VALUE.")
    @Nullable Path config;

    @Option(
            names = "--metrics",
            paramLabel = "HOST:PORT",
            description = "Serves Prometheus metrics at /metrics, and /health.")
    @Nullable Address metrics;

    @Option(
            names = "--insecure",
            description = "Lets other machines in without proof of who they are.")
    boolean insecure;

    Monitor monitor() throws IOException {
        return new Monitor(metrics);
    }
}

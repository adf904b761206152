package io.coppice.cli;

import io.coppice.cli.monitor.Monitor;
import io.coppice.transport.Address;
import java.io.IOException;
import java.net.InetAddress;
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
        checkMetricsAddress();
        return new Monitor(metrics);
    }

    void checkMetricsAddress() throws IOException {
        if (metrics != null
                && !insecure
                && !InetAddress.getByName(metrics.host()).isLoopbackAddress()) {
            throw new IOException(
                    "--metrics "
                            + metrics
                            + " would let other machines read them without a password; give --insecure");
        }
    }
}

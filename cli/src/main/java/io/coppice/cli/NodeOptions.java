package io.coppice.cli;

import io.coppice.cluster.client.NodeAccess;
import io.coppice.transport.Address;
import io.coppice.transport.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of a node that runs as a process of its own.
@SuppressWarnings("NullAway.Init") // picocli fills in the required options.
final class NodeOptions {
    @Option(names = "--data", paramLabel = "DIR", required = true, description = "The data folder.")
    Path data;

    @Option(
            names = "--node",
            paramLabel = "HOST:PORT",
            required = true,
            description = "Where other nodes reach this one. Replication takes the next port too.")
    Address address;

    @Option(
            names = "--certificates",
            paramLabel = "DIR",
            description =
                    "This host's folder from \"coppice certificates\", for mutual TLS between nodes.")
    @Nullable Path certificateFolder;

    /// Checks the options, and reads the node's certificates if it has any.
    ///
    /// @param insecure whether the operator has allowed other machines in without a certificate
    NodeAccess check(boolean insecure) throws IOException {
        if (address.port() < 1 || address.port() > 65_534) {
            throw new IOException("the port of --node must be between 1 and 65534");
        }
        InetAddress host = InetAddress.getByName(address.host());
        if (host.isAnyLocalAddress()) {
            throw new IOException(
                    "--node must be an address at which other nodes can reach this one, not "
                            + address.host());
        }
        if (certificateFolder == null && !insecure && !host.isLoopbackAddress()) {
            throw new IOException(
                    "--node "
                            + address
                            + " would let other machines act as nodes; give --certificates, or --insecure");
        }
        return new NodeAccess(
                certificateFolder == null ? null : Certificates.in(certificateFolder), insecure);
    }
}

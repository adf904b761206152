package io.coppice.cli;

import io.coppice.coordinator.Coordinator;
import io.coppice.coordinator.login.ScramVerifier;
import io.coppice.coordinator.settings.ServerSettings;
import io.coppice.coordinator.wire.ClientAccess;
import io.coppice.coordinator.wire.ServerCertificate;
import io.coppice.jdbc.CoppiceUrl;
import io.coppice.transport.Address;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of a server that takes clients.
final class ClientOptions {
    @Option(names = "--port", paramLabel = "N", description = "The port for clients.")
    int port = CoppiceUrl.DEFAULT_PORT;

    @Option(
            names = "--listen",
            paramLabel = "HOST",
            description =
                    "The address for clients. One that other machines can reach needs --password-file.")
    String host = "127.0.0.1";

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description =
                    "Holds the password of the role coppice. With it, every role needs a password.")
    @Nullable Path passwordFile;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "A PEM certificate to show clients.")
    @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's PEM key.")
    @Nullable Path key;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A setting, such as max_connections=100 or statement_timeout=30s.")
    Map<String, String> settings = new LinkedHashMap<>();

    /// Checks the options and reads their files. It opens no socket.
    ///
    /// @param insecure whether the operator has allowed other machines in without a password
    Coordinator.Service service(boolean insecure, MeterRegistry meters) throws IOException {
        if (port < 0 || port > 65_535) {
            throw new IOException("--port must be between 0 and 65535");
        }
        if ((certificate == null) != (key == null)) {
            throw new IOException("--tls-cert and --tls-key go together");
        }
        if (passwordFile == null && !insecure && !InetAddress.getByName(host).isLoopbackAddress()) {
            throw new IOException(
                    "--listen "
                            + host
                            + " would let other machines in without a password; give --password-file, or --insecure");
        }
        return new Coordinator.Service(
                new ClientAccess(
                        new Address(host, port),
                        certificate == null || key == null
                                ? null
                                : ServerCertificate.read(certificate, key),
                        passwordFile == null ? null : ScramVerifier.of(password(passwordFile))),
                ServerSettings.of(settings),
                meters);
    }

    private static String password(Path file) throws IOException {
        List<String> lines = ConfigFile.lines(file);
        if (lines.isEmpty() || lines.getFirst().isBlank()) {
            throw new IOException(file + " must have a password on its first line");
        }
        return lines.getFirst();
    }
}

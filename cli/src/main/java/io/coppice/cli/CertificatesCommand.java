package io.coppice.cli;

import io.coppice.cli.secure.Authority;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Makes the files for mutual TLS between nodes.
@Command(
        name = "certificates",
        description =
                "Makes a cluster's certificate authority, unless DIR has one, and in DIR/HOST a certificate for each host.")
@SuppressWarnings("NullAway.Init") // picocli fills in the required parameters.
final class CertificatesCommand implements Callable<Integer> {
    @CommandLine.Parameters(
            index = "0",
            paramLabel = "DIR",
            description = "The authority's folder.")
    Path folder;

    @CommandLine.Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "HOST",
            description = "Names or IP addresses, as --node gives them.")
    List<String> hosts;

    @Option(
            names = "--days",
            paramLabel = "N",
            description = "How long the hosts' certificates are valid.")
    int days = 3650;

    @Override
    public Integer call() throws IOException {
        if (days < 1) {
            throw new IOException("--days must be at least 1");
        }
        for (String host : hosts) {
            Authority.requireHost(host);
        }
        Authority authority = Authority.in(folder);
        for (String host : hosts) {
            System.out.println(
                    "On "
                            + host
                            + ", use a copy of "
                            + authority.certify(host, Duration.ofDays(days))
                            + " as --certificates.");
        }
        return 0;
    }
}

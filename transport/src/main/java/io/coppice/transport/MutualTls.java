package io.coppice.transport;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;

/// Both ends of a connection show a certificate of the cluster's authority, and the caller also checks
/// that it names the host that was dialled.
record MutualTls(SslContext answering, SslContext calling) {
    static MutualTls of(Certificates files) throws IOException {
        for (Path file : List.of(files.authority(), files.certificate(), files.key())) {
            if (!Files.isReadable(file)) {
                throw new IOException("cannot read " + file);
            }
        }
        try {
            return new MutualTls(
                    SslContextBuilder.forServer(files.certificate().toFile(), files.key().toFile())
                            .trustManager(files.authority().toFile())
                            .clientAuth(ClientAuth.REQUIRE)
                            .protocols("TLSv1.3")
                            .build(),
                    SslContextBuilder.forClient()
                            .keyManager(files.certificate().toFile(), files.key().toFile())
                            .trustManager(files.authority().toFile())
                            .endpointIdentificationAlgorithm("HTTPS")
                            .protocols("TLSv1.3")
                            .build());
        } catch (IllegalArgumentException | SSLException e) {
            throw new IOException("the node's certificates cannot be used: " + e.getMessage(), e);
        }
    }
}

package io.coppice.transport;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/// Both ends of a connection show a certificate of the cluster's authority, and the caller also checks
/// that it names the host that was dialled.
record MutualTls(SslContext answering, SslContext calling) {
    private static final String PROTOCOL = "TLSv1.3";
    private static final String HOST_CHECK = "HTTPS";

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
                            .sslProvider(SslProvider.JDK)
                            .protocols(PROTOCOL)
                            .build(),
                    SslContextBuilder.forClient()
                            .keyManager(files.certificate().toFile(), files.key().toFile())
                            .trustManager(files.authority().toFile())
                            .endpointIdentificationAlgorithm(HOST_CHECK)
                            .sslProvider(SslProvider.JDK)
                            .protocols(PROTOCOL)
                            .build());
        } catch (IllegalArgumentException | SSLException e) {
            throw new IOException("the node's certificates cannot be used: " + e.getMessage(), e);
        }
    }

    /// Puts TLS over a blocking socket.
    Socket answering(Socket plain) throws IOException {
        SSLSocket secured = (SSLSocket) socketsOf(answering).createSocket(plain, null, true);
        secured.setNeedClientAuth(true);
        secured.setEnabledProtocols(new String[] {PROTOCOL});
        return secured;
    }

    Socket calling(Socket plain, Address peer) throws IOException {
        SSLSocket secured =
                (SSLSocket) socketsOf(calling).createSocket(plain, peer.host(), peer.port(), true);
        SSLParameters parameters = new SSLParameters(null, new String[] {PROTOCOL});
        parameters.setEndpointIdentificationAlgorithm(HOST_CHECK);
        secured.setSSLParameters(parameters);
        return secured;
    }

    private static SSLSocketFactory socketsOf(SslContext context) {
        return ((JdkSslContext) context).context().getSocketFactory();
    }
}

package io.coppice.consensus;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.ratis.thirdparty.io.netty.handler.ssl.JdkSslContext;
import org.apache.ratis.thirdparty.io.netty.handler.ssl.SslContextBuilder;
import org.apache.ratis.thirdparty.io.netty.handler.ssl.SslProvider;

/// Mutual TLS between replicas: both show a certificate of the cluster's authority, and the one that
/// answers must be the host that was called.
final class PeerTls {
    private static final String[] PROTOCOLS = {"TLSv1.3"};

    private final SSLSocketFactory sockets;

    PeerTls(ConsensusServer.Tls files) throws IOException {
        JdkSslContext context =
                (JdkSslContext)
                        SslContextBuilder.forClient()
                                .sslProvider(SslProvider.JDK)
                                .keyManager(files.certificate().toFile(), files.key().toFile())
                                .trustManager(files.authority().toFile())
                                .build();
        sockets = context.context().getSocketFactory();
    }

    Socket calling(Socket plain, InetSocketAddress target) throws IOException {
        SSLSocket secured =
                (SSLSocket)
                        sockets.createSocket(plain, target.getHostString(), target.getPort(), true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        return shakeHands(secured, parameters);
    }

    Socket answering(Socket plain) throws IOException {
        SSLSocket secured = (SSLSocket) sockets.createSocket(plain, null, true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setNeedClientAuth(true);
        return shakeHands(secured, parameters);
    }

    private static Socket shakeHands(SSLSocket socket, SSLParameters parameters)
            throws IOException {
        parameters.setProtocols(PROTOCOLS);
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}

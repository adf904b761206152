package io.coppice.coordinator.wire;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;

/// The certificate and key with which the server meets clients.
public final class ServerCertificate {
    private static final Pattern STRONGER_HASH = Pattern.compile("SHA(384|512)");

    private final SSLContext context;
    private final byte[] hash;

    private ServerCertificate(SSLContext context, byte[] hash) {
        this.context = context;
        this.hash = hash;
    }

    /// @param chain a PEM file, with the server's own certificate first
    /// @param key an unencrypted PKCS #8 PEM file
    public static ServerCertificate read(Path chain, Path key) throws IOException {
        byte[] chainText = Files.readAllBytes(chain);
        byte[] keyText = Files.readAllBytes(key);
        try {
            X509Certificate own =
                    (X509Certificate)
                            CertificateFactory.getInstance("X.509")
                                    .generateCertificate(new ByteArrayInputStream(chainText));
            Matcher stronger = STRONGER_HASH.matcher(own.getSigAlgName());
            SslContextBuilder builder =
                    SslContextBuilder.forServer(
                                    new ByteArrayInputStream(chainText),
                                    new ByteArrayInputStream(keyText))
                            .sslProvider(SslProvider.JDK);
            return new ServerCertificate(
                    ((JdkSslContext) builder.build()).context(),
                    MessageDigest.getInstance(
                                    "SHA-" + (stronger.find() ? stronger.group(1) : "256"))
                            .digest(own.getEncoded()));
        } catch (GeneralSecurityException | SSLException | IllegalArgumentException e) {
            throw new IOException(
                    chain
                            + " and "
                            + key
                            + " must be a PEM certificate and its unencrypted PKCS #8 key: "
                            + e.getMessage(),
                    e);
        }
    }

    SSLContext context() {
        return context;
    }

    /// What SCRAM's `tls-server-end-point` binds a login to.
    byte[] hash() {
        return hash;
    }
}

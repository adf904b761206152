package io.coppice.coordinator.wire;

import static java.util.Objects.requireNonNullElse;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A client's socket, perhaps under TLS, whose reader can be woken while it stays open for a last word.
/// It never sets a timeout, after which the JDK would poll before every read.
final class ClientSocket extends Socket {
    private static final Logger LOG = LoggerFactory.getLogger(ClientSocket.class);

    private volatile @Nullable Socket tls;
    private volatile boolean stopped;

    /// Puts TLS over this socket. The handshake comes with the first read.
    void protect(ServerCertificate certificate) throws IOException {
        tls = certificate.context().getSocketFactory().createSocket(this, null, false);
    }

    boolean isProtected() {
        return tls != null;
    }

    /// The socket whose streams carry plain bytes.
    Socket plain() {
        return requireNonNullElse(tls, this);
    }

    /// Ends the read in progress, and any later one.
    void stopReading() {
        stopped = true;
        try {
            shutdownInput();
        } catch (IOException e) {
            LOG.debug("A client's input had already ended", e);
        }
    }

    /// TLS 1.2 cannot write after the end of its input, so it is told of a timeout instead.
    @Override
    public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
            @Override
            public int read(byte[] bytes, int start, int length) throws IOException {
                int count = in.read(bytes, start, length);
                if (count < 0 && stopped) {
                    throw new SocketTimeoutException();
                }
                return count;
            }
        };
    }

    @Override
    public void close() {
        try {
            super.close();
        } catch (IOException e) {
            LOG.debug("A client's socket did not close", e);
        }
    }
}

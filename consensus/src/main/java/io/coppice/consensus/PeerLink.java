package io.coppice.consensus;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;

/// The way to another replica, dialled when it is needed and again after a failure. One thread
/// calls through it; any may break it off.
final class PeerLink implements AutoCloseable {
    private final Supplier<String> address;
    private final @Nullable PeerTls tls;
    private volatile @Nullable Socket socket;
    private volatile boolean closed;
    private @Nullable PeerConnection connection;

    PeerLink(Supplier<String> address, @Nullable PeerTls tls) {
        this.address = address;
        this.tls = tls;
    }

    PeerConnection connect() throws IOException {
        Socket current = socket;
        if (connection != null && current != null && !current.isClosed()) {
            return connection;
        }
        Socket fresh = new Socket(Proxy.NO_PROXY);
        socket = fresh;
        try {
            if (closed) {
                throw new IOException("the link is closed");
            }
            connection = PeerConnection.dial(fresh, address.get(), tls);
            return connection;
        } catch (IOException | IllegalArgumentException e) {
            breakOff();
            throw new IOException("cannot reach " + address.get(), e);
        }
    }

    <R> R call(PeerConnection.Kind kind, MessageLite request, Parser<R> replies, Duration patience)
            throws IOException {
        try {
            return connect().call(kind, request, replies, patience);
        } catch (IOException e) {
            breakOff(); // A late reply must not pass for that of the next call.
            throw new IOException("a call to " + address.get() + " failed", e);
        }
    }

    /// Fails the call that is under way.
    void breakOff() {
        Socket current = socket;
        if (current != null) {
            PeerConnection.close(current);
        }
    }

    @Override
    public void close() {
        closed = true;
        breakOff();
    }
}

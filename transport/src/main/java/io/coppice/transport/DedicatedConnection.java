package io.coppice.transport;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One end of a connection that carries one call at a time, between two threads that block on it. A call wakes
/// two threads, where one through the event loops wakes six.
///
///     caller: OPENING, then once that has come back: perhaps TLS, a greeting, and requests
final class DedicatedConnection implements AutoCloseable {
    /// Neither a frame nor TLS begins with it.
    static final byte OPENING = 0x7F;

    private static final Logger LOG = LoggerFactory.getLogger(DedicatedConnection.class);
    private static final int MILLIS_TO_GREET = 3000;
    private static final int KEEP_ALIVE_SECONDS = 5;

    /// What lies beneath TLS. Closing it never waits for a write.
    private final Socket socket;

    private final DataInputStream in;
    private final OutputStream out;

    private DedicatedConnection(Socket socket, Socket secured) throws IOException {
        this.socket = socket;
        in = new DataInputStream(new BufferedInputStream(secured.getInputStream()));
        out = new BufferedOutputStream(secured.getOutputStream());
    }

    /// Connects `socket`, which the caller closes if that fails.
    static DedicatedConnection dial(Socket socket, Address peer, @Nullable MutualTls tls)
            throws IOException {
        socket.connect(new InetSocketAddress(peer.host(), peer.port()), MILLIS_TO_GREET);
        open(socket);
        if (socket.getInputStream().read() != OPENING) {
            throw new IOException(peer + " takes no dedicated connection");
        }
        return new DedicatedConnection(socket, tls == null ? socket : tls.calling(socket, peer))
                .greet();
    }

    /// Takes over a socket whose [#OPENING] has been read.
    static DedicatedConnection answer(Socket socket, @Nullable MutualTls tls) throws IOException {
        open(socket);
        return new DedicatedConnection(socket, tls == null ? socket : tls.answering(socket))
                .greet();
    }

    /// Nothing is sent while a call waits for a lock, so the kernel must notice if the other end has vanished.
    private static void open(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEP_ALIVE_SECONDS);
        socket.setSoTimeout(MILLIS_TO_GREET);
        socket.getOutputStream().write(OPENING);
    }

    private DedicatedConnection greet() throws IOException {
        send(Frame.greeting());
        Frame greeting = receive();
        if (greeting.kind() != Frame.GREETING || !greeting.name().equals(Release.NAME)) {
            throw new IOException("the peer is not a node of this release");
        }
        socket.setSoTimeout(0);
        return this;
    }

    void send(Frame frame) throws IOException {
        out.write(frame.header());
        out.write(frame.body());
        out.flush();
    }

    /// Whether a frame begins to arrive in time. It is left unread.
    boolean awaitFrame(int millis) throws IOException {
        socket.setSoTimeout(millis);
        try {
            in.mark(1);
            in.readByte();
            in.reset();
            return true;
        } catch (SocketTimeoutException _) {
            return false;
        } finally {
            socket.setSoTimeout(0);
        }
    }

    Frame receive() throws IOException {
        int length = in.readInt();
        if (length < 0 || length > Frame.MAX_BYTES) {
            throw new IOException("a frame of " + length + " bytes is invalid");
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return Frame.read(ByteBuffer.wrap(bytes));
    }

    @Override
    public void close() {
        close(socket);
    }

    static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("A connection did not close cleanly", e);
        }
    }
}

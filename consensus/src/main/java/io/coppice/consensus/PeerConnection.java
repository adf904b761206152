package io.coppice.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.apache.ratis.thirdparty.com.google.protobuf.StringValue;
import org.apache.ratis.util.NetUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One end of a connection between two replicas. It carries one call at a time.
///
///     caller: "Coppice Raft 1\n" frame*
///     frame = kind:u8 length:i32 protobuf
final class PeerConnection implements AutoCloseable {
    /// A reply has the kind of its call, or [#FAILURE]. The order is part of the protocol.
    enum Kind {
        FAILURE,
        APPEND,
        SNAPSHOT,
        VOTE,
        ELECTION
    }

    @SuppressWarnings("ArrayRecordComponent") // It is parsed once and never compared.
    record Frame(Kind kind, byte[] body) {}

    private static final Logger LOG = LoggerFactory.getLogger(PeerConnection.class);
    private static final byte[] GREETING = "Coppice Raft 1\n".getBytes(UTF_8);
    private static final Kind[] KINDS = Kind.values();
    private static final int HEADER_BYTES = 1 + Integer.BYTES;
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(3);

    /// What lies beneath TLS. Closing it never waits for a write.
    private final Socket socket;

    private final DataInputStream in;
    private final OutputStream out;

    private PeerConnection(Socket socket, Socket secured) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(secured.getInputStream()));
        out = secured.getOutputStream();
    }

    /// Connects `socket`, which the caller closes if that fails, or to break it off.
    static PeerConnection dial(Socket socket, String address, @Nullable PeerTls tls)
            throws IOException {
        var target = NetUtils.createSocketAddr(address);
        socket.connect(target, (int) TIME_TO_CONNECT.toMillis());
        socket.setSoTimeout((int) TIME_TO_CONNECT.toMillis());
        PeerConnection connection =
                new PeerConnection(socket, tls == null ? socket : tls.calling(socket, target));
        connection.out.write(GREETING);
        return connection;
    }

    /// Takes over a socket that was accepted, once its caller has shown that it is a replica.
    static PeerConnection answer(Socket socket, @Nullable PeerTls tls) throws IOException {
        socket.setSoTimeout((int) TIME_TO_CONNECT.toMillis());
        PeerConnection connection =
                new PeerConnection(socket, tls == null ? socket : tls.answering(socket));
        for (byte expected : GREETING) {
            if (connection.in.readByte() != expected) {
                throw new IOException("the caller is not a replica of this release");
            }
        }
        return connection;
    }

    /// After a failure, the connection is of no further use.
    <R> R call(Kind kind, MessageLite request, Parser<R> replies, Duration patience)
            throws IOException {
        send(kind, request);
        Frame reply = receive(patience);
        if (reply.kind() != kind) {
            throw new IOException(StringValue.parseFrom(reply.body()).getValue());
        }
        return replies.parseFrom(reply.body());
    }

    void send(Kind kind, MessageLite message) throws IOException {
        int size = message.getSerializedSize();
        @SuppressWarnings("EnumOrdinal") // See Kind.
        byte code = (byte) kind.ordinal();
        byte[] frame = ByteBuffer.allocate(HEADER_BYTES + size).put(code).putInt(size).array();
        message.writeTo(CodedOutputStream.newInstance(frame, HEADER_BYTES, size));
        out.write(frame);
    }

    void sendFailure(Throwable cause) throws IOException {
        send(Kind.FAILURE, StringValue.of(cause.toString()));
    }

    Frame receive(Duration patience) throws IOException {
        socket.setSoTimeout((int) patience.toMillis());
        int code = in.readUnsignedByte();
        int size = in.readInt();
        if (code >= KINDS.length || size < 0 || size > MAX_BODY_BYTES) {
            throw new IOException("a frame of kind " + code + " and " + size + " bytes is invalid");
        }
        byte[] body = new byte[size];
        in.readFully(body);
        return new Frame(KINDS[code], body);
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

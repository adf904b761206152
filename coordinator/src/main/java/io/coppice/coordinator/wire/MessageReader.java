package io.coppice.coordinator.wire;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Cuts a client's bytes into messages. One thread uses it at a time.
final class MessageReader {
    static final int MAX_MESSAGE_BYTES = 256 << 20;
    private static final int MAX_LOGIN_BYTES = 10_000;
    private static final int FIRST_PIECE_BYTES = 1 << 20;
    private static final int REQUEST_BYTES = 8;
    private static final int TLS_REQUEST = 80877103;
    private static final int GSS_REQUEST = 80877104;

    private final ClientSocket socket;
    private final @Nullable ServerCertificate certificate;

    /// Null until the client has begun its first message.
    private @Nullable DataInputStream input;

    private volatile int maxBytes = MAX_LOGIN_BYTES;

    MessageReader(ClientSocket socket, @Nullable ServerCertificate certificate) {
        this.socket = socket;
        this.certificate = certificate;
    }

    /// Allows messages of full size, once the client has logged in.
    void trust() {
        maxBytes = MAX_MESSAGE_BYTES;
    }

    /// Waits for a message. The end of the input, however it comes, is [Message#GONE].
    Message read() {
        try {
            boolean started = input != null;
            DataInputStream in = input != null ? input : negotiate();
            input = in;
            char type = started ? (char) in.readUnsignedByte() : Message.STARTUP;
            int length = in.readInt() - Integer.BYTES;
            if (length < (started ? 0 : Integer.BYTES) || length > maxBytes) {
                return Message.empty(Message.OVERSIZED);
            }
            return new Message(type, body(in, length));
        } catch (IOException _) {
            return Message.empty(Message.GONE);
        }
    }

    /// Answers the requests for encryption that may come before the first message.
    private DataInputStream negotiate() throws IOException {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        Set<Integer> unasked = new HashSet<>(Set.of(TLS_REQUEST, GSS_REQUEST));
        DataInputStream in = open();
        while (true) {
            in.mark(REQUEST_BYTES);
            int length = in.readInt();
            int code = in.readInt();
            if (length != REQUEST_BYTES || !unasked.remove(code)) {
                in.reset();
                return in;
            }
            if (in.available() > 0) {
                throw new IOException("plain bytes must not pass for the start of TLS");
            }
            if (code == TLS_REQUEST && certificate != null) {
                socket.getOutputStream().write('S');
                socket.protect(certificate);
                return open();
            }
            socket.getOutputStream().write('N');
        }
    }

    private DataInputStream open() throws IOException {
        return new DataInputStream(new BufferedInputStream(socket.plain().getInputStream()));
    }

    /// It takes memory as its bytes come, whatever length was announced.
    private static byte[] body(DataInputStream in, int length) throws IOException {
        byte[] body = new byte[Math.min(length, FIRST_PIECE_BYTES)];
        in.readFully(body);
        while (body.length < length) {
            int filled = body.length;
            body = Arrays.copyOf(body, Math.min(length, 2 * filled));
            in.readFully(body, filled, body.length - filled);
        }
        return body;
    }
}

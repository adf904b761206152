package io.coppice.regress.clients;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/// A client that sends the protocol's messages by hand, for what no driver would send.
final class RawClient implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(30_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    static RawClient loggedIn(TestDatabase database) throws IOException {
        RawClient client = new RawClient(database.port());
        client.send('\0', 3 << 16, "user", "coppice", "database", database.name(), "").answers();
        return client;
    }

    /// Strings end in a zero byte; numbers take the size of their type. Type zero is a first message.
    static byte[] message(char type, Object... parts) {
        ByteBuffer body = ByteBuffer.allocate(1 << 16).put((byte) type).putInt(0);
        for (Object part : parts) {
            switch (part) {
                case String text -> body.put((text + "\0").getBytes(StandardCharsets.UTF_8));
                case Integer number -> body.putInt(number);
                case Short number -> body.putShort(number);
                case Character letter -> body.put((byte) letter.charValue());
                default -> body.put((byte[]) part);
            }
        }
        return Arrays.copyOfRange(
                body.putInt(1, body.position() - 1).array(), type == 0 ? 1 : 0, body.position());
    }

    RawClient send(char type, Object... parts) throws IOException {
        return sendBytes(message(type, parts));
    }

    /// Sends all, and returns every answer until the server hangs up.
    ///
    /// @param framed whether the server can tell where the messages end, and so will see a goodbye
    String converse(List<byte[]> messages, boolean framed) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        messages.forEach(all::writeBytes);
        all.writeBytes(message('X'));
        sendBytes(all.toByteArray());
        if (!framed) {
            socket.shutdownOutput();
        }
        StringJoiner answers = new StringJoiner(" ");
        for (String more = answers(); !more.isEmpty(); more = answers()) {
            answers.add(more);
        }
        return answers.toString();
    }

    RawClient sendBytes(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    /// Parse, Bind and Execute of a statement without parameters.
    RawClient execute(String sql, int maxRows) throws IOException {
        return send('P', "", sql, (short) 0)
                .send('B', "", "", (short) 0, (short) 0, (short) 0)
                .send('E', "", maxRows);
    }

    /// The messages up to ReadyForQuery, CopyInResponse or the end, by type, with tags, states and statuses.
    String answers() throws IOException {
        StringJoiner answers = new StringJoiner(" ");
        for (int type = in.read(); type >= 0; type = type == 'Z' || type == 'G' ? -1 : in.read()) {
            String body =
                    new String(
                            in.readNBytes(in.readInt() - Integer.BYTES),
                            StandardCharsets.ISO_8859_1);
            answers.add(
                    Character.toString(type)
                            + switch (type) {
                                case 'E', 'N' ->
                                        "(" + body.replaceFirst("(?s).*?\0C(.{5}).*", "$1") + ")";
                                case 'C', 'Z', 'S' -> "(" + body.replace('\0', ' ').strip() + ")";
                                default -> "";
                            });
        }
        return answers.toString();
    }

    /// Waits for a message that was not asked for, and reads only its type.
    char nextType() throws IOException {
        return (char) in.read();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

package io.coppice.coordinator.wire;

import io.coppice.coordinator.login.ScramExchange;
import io.coppice.coordinator.login.ScramVerifier;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Decides whether a client is who it says.
record Login(
        ClientAccess access,
        ClientSocket socket,
        Supplier<Message> messages,
        MessageOutput output) {
    private static final int ACCEPTED = 0;
    private static final int MECHANISMS = 10;
    private static final int CHALLENGE = 11;
    private static final int CONCLUSION = 12;

    /// @param demanded what the client must prove that it knows, if anything
    /// @throws SqlError 28000 or 28P01 if the client is refused
    void check(String role, Optional<ScramVerifier> demanded) {
        if (access.tls() != null
                && !socket.isProtected()
                && !socket.getInetAddress().isLoopbackAddress()) {
            throw SqlError.of(
                            SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
                            "this server takes only TLS connections from other machines")
                    .hint("Connect with sslmode=verify-full.");
        }
        demanded.ifPresent(verifier -> exchange(role, verifier));
        output.send('R', out -> out.writeInt(ACCEPTED));
    }

    private void exchange(String role, ScramVerifier verifier) {
        ServerCertificate tls = socket.isProtected() ? access.tls() : null;
        ScramExchange exchange = new ScramExchange(verifier, tls == null ? null : tls.hash());
        output.send(
                'R',
                out -> {
                    out.writeInt(MECHANISMS);
                    exchange.mechanisms().forEach(name -> MessageOutput.string(out, name));
                    out.writeByte(0);
                });
        Message opening = response();
        send(CHALLENGE, exchange.challenge(opening.string(), text(opening.value())));
        send(
                CONCLUSION,
                exchange.conclude(text(response().body()))
                        .orElseThrow(() -> authenticationFailed(role)));
    }

    private static SqlError authenticationFailed(String role) {
        return SqlError.of(
                SqlState.INVALID_PASSWORD, "password authentication failed for user \"%s\"", role);
    }

    private void send(int step, String text) {
        output.send('R', out -> out.writeInt(step).writeCharSequence(text, StandardCharsets.UTF_8));
    }

    private Message response() {
        output.flush();
        Message message = messages.get();
        if (message.type() != 'p') {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "expected SASL response");
        }
        return message;
    }

    private static String text(byte @Nullable [] bytes) {
        return bytes == null ? "" : new String(bytes, StandardCharsets.UTF_8);
    }
}

package io.coppice.coordinator.login;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The server's side of one login.
///
///     client  n,,n=,r=CLIENT_NONCE
///     server  r=NONCES,s=SALT,i=ITERATIONS          challenge
///     client  c=BINDING,r=NONCES,p=PROOF
///     server  v=SIGNATURE                           conclude
public final class ScramExchange {
    private static final String PLAIN = "SCRAM-SHA-256";
    private static final String BOUND = "SCRAM-SHA-256-PLUS";
    private static final int NONCE_BYTES = 18;
    private static final Pattern OPENING =
            Pattern.compile(
                    "(?s)((n|y|p=tls-server-end-point),,)(n=[^,]*,r=([!-+\\--~]+)(?:,.*)?)");
    private static final Pattern ANSWER =
            Pattern.compile("(?s)(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");

    private final ScramVerifier verifier;
    private final byte @Nullable [] certificateHash;
    private final String serverNonce;
    private String binding = "";
    private String nonces = "";
    private String loop = "";

    /// @param certificateHash ties the login to the connection's TLS certificate, if it has one
    public ScramExchange(ScramVerifier verifier, byte @Nullable [] certificateHash) {
        this(verifier, certificateHash, ScramVerifier.base64(ScramVerifier.random(NONCE_BYTES)));
    }

    ScramExchange(ScramVerifier verifier, byte @Nullable [] certificateHash, String serverNonce) {
        this.verifier = verifier;
        this.certificateHash = certificateHash;
        this.serverNonce = serverNonce;
    }

    public List<String> mechanisms() {
        return certificateHash == null ? List.of(PLAIN) : List.of(BOUND, PLAIN);
    }

    public String challenge(String mechanism, String opening) {
        Matcher parts = OPENING.matcher(opening);
        if (!mechanisms().contains(mechanism)
                || !parts.matches()
                || mechanism.equals(BOUND) != parts.group(2).startsWith("p")) {
            throw malformed();
        }
        if (parts.group(2).equals("y") && certificateHash != null) {
            throw SqlError.of(
                            SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
                            "SCRAM channel binding negotiation error")
                    .detail(
                            "The client supports channel binding but thinks that the server does not.");
        }
        ByteArrayOutputStream bound = new ByteArrayOutputStream();
        bound.writeBytes(parts.group(1).getBytes(StandardCharsets.UTF_8));
        if (mechanism.equals(BOUND)) {
            bound.writeBytes(Objects.requireNonNull(certificateHash));
        }
        binding = ScramVerifier.base64(bound.toByteArray());
        nonces = parts.group(4) + serverNonce;
        String challenge =
                "r="
                        + nonces
                        + ",s="
                        + ScramVerifier.base64(verifier.salt())
                        + ",i="
                        + verifier.iterations();
        loop = parts.group(3) + "," + challenge;
        return challenge;
    }

    /// The last message, or nothing if the password was wrong.
    public Optional<String> conclude(String answer) {
        Matcher parts = ANSWER.matcher(answer);
        if (!parts.matches() || !parts.group(2).equals(binding) || !parts.group(3).equals(nonces)) {
            throw malformed();
        }
        String whole = loop + "," + parts.group(1);
        return verifier.accepts(Base64.getDecoder().decode(parts.group(4)), whole)
                ? Optional.of("v=" + ScramVerifier.base64(verifier.sign(whole)))
                : Optional.empty();
    }

    private static SqlError malformed() {
        return SqlError.of(SqlState.PROTOCOL_VIOLATION, "malformed SCRAM message");
    }
}

package io.coppice.coordinator.login;

import com.ibm.icu.text.StringPrep;
import com.ibm.icu.text.StringPrepParseException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/// What is kept of a password: enough to check a client's proof, and too little to make one. Its text
/// form is PostgreSQL's.
public record ScramVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    private static final int ITERATIONS = 4096;
    private static final int SALT_BYTES = 16;
    private static final int KEY_BYTES = 32;
    private static final String KEY = "([A-Za-z0-9+/]{43}=)";
    private static final Pattern TEXT =
            Pattern.compile(
                    "SCRAM-SHA-256\\$([1-9]\\d{0,8}):((?:[A-Za-z0-9+/]{4}){1,64}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)\\$"
                            + KEY
                            + ":"
                            + KEY);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final byte[] DECOY_SECRET = random(KEY_BYTES);

    /// Reads a verifier's text form, or makes a new verifier if the text is a password.
    public static ScramVerifier of(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return derive(text, random(SALT_BYTES), ITERATIONS);
        }
        Base64.Decoder base64 = Base64.getDecoder();
        return new ScramVerifier(
                Integer.parseInt(parts.group(1)),
                base64.decode(parts.group(2)),
                base64.decode(parts.group(3)),
                base64.decode(parts.group(4)));
    }

    /// One that no password matches. Its salt depends only on the name, so a role that does not exist
    /// looks like one that does.
    public static ScramVerifier decoy(String role) {
        return new ScramVerifier(
                ITERATIONS,
                Arrays.copyOf(hmac(DECOY_SECRET, role), SALT_BYTES),
                random(KEY_BYTES),
                random(KEY_BYTES));
    }

    static ScramVerifier derive(String password, byte[] salt, int iterations) {
        try {
            PBEKeySpec specification =
                    new PBEKeySpec(
                            normalized(password).toCharArray(),
                            salt,
                            iterations,
                            KEY_BYTES * Byte.SIZE);
            byte[] salted =
                    SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                            .generateSecret(specification)
                            .getEncoded();
            return new ScramVerifier(
                    iterations,
                    salt,
                    sha256(hmac(salted, "Client Key")),
                    hmac(salted, "Server Key"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Whether this was made from the empty password. One that would take long to tell is trusted.
    public boolean isOfEmptyPassword() {
        return iterations <= 256 * ITERATIONS
                && MessageDigest.isEqual(derive("", salt, iterations).storedKey, storedKey);
    }

    /// Whether `proof` was made for this conversation by someone who knows the password.
    boolean accepts(byte[] proof, String loop) {
        byte[] clientKey = hmac(storedKey, loop);
        if (proof.length != clientKey.length) {
            return false;
        }
        for (int i = 0; i < clientKey.length; i++) {
            clientKey[i] ^= proof[i];
        }
        return MessageDigest.isEqual(sha256(clientKey), storedKey);
    }

    /// The server's own proof, that it holds this verifier.
    byte[] sign(String loop) {
        return hmac(serverKey, loop);
    }

    @Override
    public String toString() {
        return "SCRAM-SHA-256$"
                + iterations
                + ":"
                + base64(salt)
                + "$"
                + base64(storedKey)
                + ":"
                + base64(serverKey);
    }

    static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    static byte[] random(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /// As in PostgreSQL, a password that SASLprep forbids is used as it is.
    private static String normalized(String password) {
        try {
            return StringPrep.getInstance(StringPrep.RFC4013_SASLPREP)
                    .prepare(password, StringPrep.DEFAULT);
        } catch (StringPrepParseException _) {
            return password;
        }
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
            return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}

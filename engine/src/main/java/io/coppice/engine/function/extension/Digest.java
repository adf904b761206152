package io.coppice.engine.function.extension;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/// A hash function, by the JDK's name for it.
record Digest(String algorithm) {
    /// Takes OpenSSL's names, as `pgcrypto` does.
    static Digest named(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.equals("md5")) {
            return new Digest("MD5");
        }
        if (lower.matches("sha-?1|sha(-|2-)?(224|256|384|512)")) {
            return new Digest("SHA-" + lower.replaceFirst("sha(2-|-)?", ""));
        }
        if (lower.matches("sha3-(224|256|384|512)")) {
            return new Digest(lower.toUpperCase(Locale.ROOT));
        }
        if (lower.matches("ripemd-?160|rmd160|blake2.*|shake.*|sm3|sha512-2..")) {
            throw SqlError.unsupported("hash algorithm \"%s\"", name);
        }
        throw SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE,
                "Cannot use \"%s\": No such hash algorithm",
                lower);
    }

    MessageDigest start() {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    byte[] hmac(byte[] data, byte[] key) {
        String name = "Hmac" + algorithm.replace("SHA-", "SHA");
        try {
            Mac mac = Mac.getInstance(name);
            // The JDK takes no empty key. Keys are padded with zeros, so one zero is the same.
            mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, name));
            return mac.doFinal(data);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}

package io.coppice.engine.function.extension;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/// `pgcrypto`: a block cipher under a key as it is given, with nothing to show that the data is intact.
@SqlExtension("pgcrypto")
public final class RawCiphers {
    private static final Pattern TYPE =
            Pattern.compile(
                    "(aes|rijndael|bf|blowfish|3?des|cast5)(?:-(cbc|ecb|cfb))?(?:/pad:(pkcs|none))?");
    private static final int MAX_BLOWFISH_KEY = 56;

    private RawCiphers() {}

    @SqlFunction("encrypt(bytea, bytea, text) bytea")
    public static Bytes encrypt(Bytes data, Bytes key, String type) {
        return encrypt(data, key, Bytes.EMPTY, type);
    }

    @SqlFunction("decrypt(bytea, bytea, text) bytea")
    public static Bytes decrypt(Bytes data, Bytes key, String type) {
        return decrypt(data, key, Bytes.EMPTY, type);
    }

    @SqlFunction("encrypt_iv(bytea, bytea, bytea, text) bytea")
    public static Bytes encrypt(Bytes data, Bytes key, Bytes vector, String type) {
        return apply(Cipher.ENCRYPT_MODE, data, key, vector, type);
    }

    @SqlFunction("decrypt_iv(bytea, bytea, bytea, text) bytea")
    public static Bytes decrypt(Bytes data, Bytes key, Bytes vector, String type) {
        return apply(Cipher.DECRYPT_MODE, data, key, vector, type);
    }

    private static Bytes apply(int direction, Bytes data, Bytes key, Bytes vector, String type) {
        Matcher parts = TYPE.matcher(type.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "Cannot use \"%s\": No such cipher algorithm",
                    type);
        }
        SecretKeySpec secret = secret(parts.group(1), key.toArray());
        String mode = Objects.requireNonNullElse(parts.group(2), "cbc");
        boolean pads = !mode.equals("cfb") && !"none".equals(parts.group(3));
        boolean decrypts = direction == Cipher.DECRYPT_MODE;
        if (decrypts && pads && data.length() == 0) {
            throw failed(true);
        }
        try {
            Cipher cipher =
                    Cipher.getInstance(
                            secret.getAlgorithm()
                                    + "/"
                                    + mode
                                    + (pads ? "/PKCS5Padding" : "/NoPadding"));
            byte[] initial = Arrays.copyOf(vector.toArray(), cipher.getBlockSize());
            cipher.init(
                    direction, secret, mode.equals("ecb") ? null : new IvParameterSpec(initial));
            return Bytes.of(cipher.doFinal(data.toArray()));
        } catch (GeneralSecurityException _) {
            throw failed(decrypts);
        }
    }

    /// A key is cut, or filled with zeros, to a length that the cipher takes.
    private static SecretKeySpec secret(String cipher, byte[] key) {
        return switch (cipher) {
            case "aes", "rijndael" ->
                    new SecretKeySpec(
                            Arrays.copyOf(key, Math.clamp(Math.ceilDiv(key.length, 8), 2, 4) * 8),
                            "AES");
            case "bf", "blowfish" ->
                    new SecretKeySpec(
                            Arrays.copyOf(key, Math.clamp(key.length, 1, MAX_BLOWFISH_KEY)),
                            "Blowfish");
            case "des" -> new SecretKeySpec(Arrays.copyOf(key, 8), "DES");
            case "3des" -> new SecretKeySpec(Arrays.copyOf(key, 24), "DESede");
            default -> throw SqlError.unsupported("cipher %s", cipher);
        };
    }

    private static SqlError failed(boolean decrypts) {
        return SqlError.of(
                SqlState.EXTERNAL_ROUTINE_INVOCATION_EXCEPTION,
                decrypts ? "decrypt error: Decryption failed" : "encrypt error: Encryption failed");
    }
}

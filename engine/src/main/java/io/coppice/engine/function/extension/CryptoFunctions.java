package io.coppice.engine.function.extension;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.builtin.UuidGenerators;
import io.coppice.engine.types.Bytes;
import java.security.SecureRandom;

/// `pgcrypto`: digests, password hashes and random bytes.
@SqlExtension("pgcrypto")
public final class CryptoFunctions {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int MAX_RANDOM_BYTES = 1024;

    private CryptoFunctions() {}

    @SqlFunction("digest(text, text) bytea")
    @SqlFunction("digest(bytea, text) bytea")
    public static Bytes digest(Bytes data, String algorithm) {
        return Bytes.of(Digest.named(algorithm).start().digest(data.toArray()));
    }

    @SqlFunction("hmac(text, text, text) bytea")
    @SqlFunction("hmac(bytea, bytea, text) bytea")
    public static Bytes hmac(Bytes data, Bytes key, String algorithm) {
        return Bytes.of(Digest.named(algorithm).hmac(data.toArray(), key.toArray()));
    }

    @SqlFunction("crypt(text, text) text")
    public static String crypt(CallSite site, Bytes password, String salt) {
        site.checkCancelled();
        return PasswordHashes.hash(password.toArray(), salt);
    }

    @SqlFunction(value = "gen_salt(text) text", volatility = VOLATILE)
    public static String salt(String scheme) {
        return PasswordHashes.newSalt(scheme, 0);
    }

    @SqlFunction(value = "gen_salt(text, int4) text", volatility = VOLATILE)
    public static String salt(String scheme, long rounds) {
        return PasswordHashes.newSalt(scheme, (int) rounds);
    }

    @SqlFunction(value = "gen_random_bytes(int4) bytea", volatility = VOLATILE)
    public static Bytes randomBytes(long count) {
        if (count < 1 || count > MAX_RANDOM_BYTES) {
            throw SqlError.of(
                    SqlState.EXTERNAL_ROUTINE_INVOCATION_EXCEPTION, "Length not in range");
        }
        byte[] bytes = new byte[(int) count];
        RANDOM.nextBytes(bytes);
        return Bytes.of(bytes);
    }

    @SqlFunction(value = "gen_random_uuid() uuid", volatility = VOLATILE)
    public static Bytes randomUuid() {
        return UuidGenerators.randomUuid();
    }
}

package io.coppice.engine.function.extension;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.Md5Crypt;
import org.apache.commons.codec.digest.Sha2Crypt;
import org.apache.commons.codec.digest.UnixCrypt;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/// The salts of Unix's `crypt`, each of which names the library routine that hashes with it.
final class PasswordHashes {
    /// A hash cannot be cancelled, so it may take only seconds.
    private static final int MAX_COST = 16;

    private static final int MAX_ROUNDS = 5_000_000;

    /// The time of the SHA schemes grows with the square of a password's length.
    private static final int MAX_PASSWORD = 1024;

    /// The MD5 scheme reads a password some two thousand times.
    private static final int MAX_MD5_PASSWORD = 65_536;

    private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final String DIGITS = "0123456789";
    private static final String BCRYPT_ALPHABET = "./" + LETTERS + DIGITS;
    private static final String BASE64_ALPHABET = LETTERS + DIGITS + "+/";

    private static final Pattern BCRYPT =
            Pattern.compile("\\$2a\\$(0[4-9]|[12]\\d|3[01])\\$([./A-Za-z0-9]{22})");
    private static final Pattern MD5 =
            Pattern.compile("\\$1\\$([./A-Za-z0-9]{8}|[./A-Za-z0-9]{1,7}(?=\\$|\\z))");
    private static final Pattern SHA =
            Pattern.compile(
                    "\\$[56]\\$(?:rounds=(\\d{1,9})\\$)?([./A-Za-z0-9]{16}|[./A-Za-z0-9]{1,15}(?=\\$|\\z))");
    private static final Pattern DES = Pattern.compile("[./A-Za-z0-9]{2}");

    private PasswordHashes() {}

    /// @param salt a new one, or a hash that starts with its own
    static String hash(byte[] password, String salt) {
        if (salt.startsWith("$2a$")) {
            Matcher parts = BCRYPT.matcher(salt);
            if (!parts.lookingAt()) {
                throw invalid("invalid salt");
            }
            int cost = limited("cost", Integer.parseInt(parts.group(1)), MAX_COST);
            String base64 = translate(parts.group(2), BCRYPT_ALPHABET, BASE64_ALPHABET);
            return OpenBSDBCrypt.generate("2a", password, Base64.getDecoder().decode(base64), cost);
        }
        if (salt.length() < 2) {
            throw invalid("invalid salt");
        }
        if (DES.matcher(salt).lookingAt()) {
            return UnixCrypt.crypt(password, salt.substring(0, 2));
        }
        Matcher md5 = MD5.matcher(salt);
        if (md5.lookingAt()) {
            limited("password length", password.length, MAX_MD5_PASSWORD);
            return Md5Crypt.md5Crypt(password, md5.group());
        }
        Matcher sha = SHA.matcher(salt);
        if (!sha.lookingAt()) {
            throw SqlError.unsupported("this kind of salt")
                    .hint("Make one with gen_salt, for bf, md5, des, sha256crypt or sha512crypt.");
        }
        limited("password length", password.length, MAX_PASSWORD);
        if (sha.group(1) != null) {
            limited("number of rounds", Integer.parseInt(sha.group(1)), MAX_ROUNDS);
        }
        return salt.startsWith("$5")
                ? Sha2Crypt.sha256Crypt(password, sha.group())
                : Sha2Crypt.sha512Crypt(password, sha.group());
    }

    /// @param rounds zero for the scheme's usual number
    static String newSalt(String scheme, int rounds) {
        return switch (scheme.toLowerCase(Locale.ROOT)) {
            case "des" -> {
                rounds(rounds, 25, 25, 25);
                yield random(2).substring(0, 2);
            }
            case "md5" -> {
                rounds(rounds, 1000, 1000, 1000);
                yield "$1$" + random(6);
            }
            case "bf" ->
                    String.format(Locale.ROOT, "$2a$%02d$%s", rounds(rounds, 6, 4, 31), random(16));
            case "sha256crypt" -> shaSalt(5, rounds);
            case "sha512crypt" -> shaSalt(6, rounds);
            case "xdes" -> throw SqlError.unsupported("the xdes scheme");
            default -> throw invalid("gen_salt: Unknown salt algorithm");
        };
    }

    private static String shaSalt(int scheme, int rounds) {
        return "$"
                + scheme
                + "$rounds="
                + rounds(rounds, 5000, 1000, 999_999_999)
                + "$"
                + random(12);
    }

    private static int rounds(int given, int usual, int min, int max) {
        if (given != 0 && (given < min || given > max)) {
            throw invalid("gen_salt: Incorrect number of rounds");
        }
        return given == 0 ? usual : given;
    }

    private static String random(int bytes) {
        byte[] random = CryptoFunctions.randomBytes(bytes).toArray();
        String base64 = Base64.getEncoder().withoutPadding().encodeToString(random);
        return translate(base64, BASE64_ALPHABET, BCRYPT_ALPHABET);
    }

    private static String translate(String text, String from, String to) {
        StringBuilder translated = new StringBuilder();
        text.chars().forEach(digit -> translated.append(to.charAt(from.indexOf(digit))));
        return translated.toString();
    }

    private static int limited(String what, int amount, int max) {
        if (amount > max) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED, "crypt takes a %s of at most %d", what, max);
        }
        return amount;
    }

    private static SqlError invalid(String message) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
    }
}

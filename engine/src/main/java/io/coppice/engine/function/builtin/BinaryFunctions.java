package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.hash.Lookup3;
import io.coppice.engine.hash.PartitionHash;
import io.coppice.engine.like.ByteSearch;
import io.coppice.engine.types.BinaryText;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Utf8;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;

/// Encodings and digests.
public final class BinaryFunctions {
    private static final int BASE64_LINE = 76;

    private BinaryFunctions() {}

    @SqlFunction("encode(bytea, text) text")
    public static String encode(Bytes bytes, String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "hex" -> BinaryText.hex(bytes);
            case "base64" ->
                    Base64.getEncoder()
                            .encodeToString(bytes.toArray())
                            .replaceAll(".{" + BASE64_LINE + "}(?<!=)", "$0\n");
            case "escape" -> BinaryText.escaped(bytes, b -> b == 0 || b > 127);
            default -> throw unknownEncoding(format);
        };
    }

    @SqlFunction("decode(text, text) bytea")
    public static Bytes decode(Bytes text, String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "hex" -> BinaryText.parseHex(text.toString());
            case "base64" -> fromBase64(text.toString().replaceAll("\\s", ""));
            case "escape" -> BinaryText.parseEscaped(text);
            default -> throw unknownEncoding(format);
        };
    }

    @SqlFunction("convert_to(text, name) bytea")
    @SqlFunction("convert_from(bytea, name) text")
    public static Bytes convert(Bytes bytes, String encoding) {
        if (!encoding.matches("(?i)utf-?8")) {
            throw SqlError.unsupported("encoding \"%s\"", encoding);
        }
        return Utf8.validate(bytes);
    }

    @SqlFunction("substr(bytea, int4, int4 = 2147483647) bytea")
    @SqlFunction("substring(bit, int4, int4 = 2147483647) bit")
    @SqlFunction("substring(bytea, int4, int4 = 2147483647) bytea")
    public static Bytes substring(Bytes bytes, long start, long count) {
        int from = Math.clamp(start - 1, 0, bytes.length());
        return new Bytes(
                bytes.array(),
                bytes.start() + from,
                bytes.start()
                        + Math.clamp(
                                start - 1 + StringFunctions.checkedCount(count),
                                from,
                                bytes.length()));
    }

    @SqlFunction("position(bytea, bytea) int4")
    public static long position(Bytes bytes, Bytes wanted) {
        return Math.max(
                0,
                ByteSearch.indexOf(bytes.array(), bytes.start(), bytes.end(), wanted)
                        - bytes.start()
                        + 1);
    }

    @SqlFunction("get_byte(bytea, int4) int4")
    public static long byteAt(Bytes bytes, long index) {
        if (index < 0 || index >= bytes.length()) {
            throw ArrayFunctions.badSubscript(
                    "index " + index + " out of valid range, 0.." + (bytes.length() - 1));
        }
        return bytes.array()[bytes.start() + (int) index] & 0xFF;
    }

    @SqlFunction("md5(text) text")
    @SqlFunction("md5(bytea) text")
    public static String md5(Bytes bytes) {
        return BinaryText.hex(digest("MD5", bytes));
    }

    @SqlFunction("sha224(bytea) bytea")
    public static Bytes sha224(Bytes bytes) {
        return digest("SHA-224", bytes);
    }

    @SqlFunction("sha256(bytea) bytea")
    public static Bytes sha256(Bytes bytes) {
        return digest("SHA-256", bytes);
    }

    @SqlFunction("sha384(bytea) bytea")
    public static Bytes sha384(Bytes bytes) {
        return digest("SHA-384", bytes);
    }

    @SqlFunction("sha512(bytea) bytea")
    public static Bytes sha512(Bytes bytes) {
        return digest("SHA-512", bytes);
    }

    @SqlFunction("crc32(bytea) int8")
    public static long crc32(Bytes bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes.array(), bytes.start(), bytes.length());
        return checksum.getValue();
    }

    /// Applications use it to name advisory locks.
    @SqlFunction("hashtext(text) int4")
    public static long hashText(Bytes text) {
        return (int) hashText(text, 0);
    }

    @SqlFunction("hashtextextended(text, int8) int8")
    public static long hashText(Bytes text, long seed) {
        return Lookup3.hash(text.toArray(), seed);
    }

    private static Bytes fromBase64(String text) {
        try {
            return Bytes.of(Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException _) {
            throw Errors.invalidArgument("invalid base64 sequence");
        }
    }

    private static Bytes digest(String algorithm, Bytes bytes) {
        try {
            return Bytes.of(MessageDigest.getInstance(algorithm).digest(bytes.toArray()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static SqlError unknownEncoding(String format) {
        return Errors.invalidArgument("unrecognized encoding: \"%s\"", format);
    }

    /// The remainder of the hash partition, of those with this modulus, that takes a key of one column.
    @SqlFunction(value = "partition_remainder(anyelement, int4) int4", internal = true)
    public static long partitionRemainder(CallSite site, Object key, long modulus) {
        return Long.remainderUnsigned(
                PartitionHash.of(List.of(site.argumentType(0)), new Object[] {key}), modulus);
    }
}

package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.CastContext.EXPLICIT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TypeKind;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/// Takes `bytea` apart, and converts between it and the integers.
public final class ByteaFunctions {
    private ByteaFunctions() {}

    /// The most significant byte comes first.
    @SqlCast(value = "int2, int4, int8 -> bytea", context = EXPLICIT)
    public static Bytes ofInteger(CallSite site, long value) {
        return Bytes.of(site.argumentType(0).encode(value));
    }

    /// Missing bytes are leading zeros.
    @SqlCast(value = "bytea -> int2, int4, int8", context = EXPLICIT)
    public static long toInteger(CallSite site, Bytes bytes) {
        TypeKind kind = site.resultType().kind();
        if (bytes.length() > kind.widthBytes()) {
            throw Errors.outOfRange(kind);
        }
        byte[] padded = new byte[kind.widthBytes()];
        System.arraycopy(
                bytes.array(),
                bytes.start(),
                padded,
                padded.length - bytes.length(),
                bytes.length());
        return new BigInteger(padded).longValue();
    }

    @SqlFunction("reverse(bytea) bytea")
    public static Bytes reverse(Bytes bytes) {
        byte[] reversed = new byte[bytes.length()];
        for (int i = 0; i < reversed.length; i++) {
            reversed[i] = bytes.array()[bytes.end() - 1 - i];
        }
        return Bytes.of(reversed);
    }

    @SqlFunction("ltrim(bytea, bytea) bytea")
    public static Bytes trimStart(Bytes bytes, Bytes unwanted) {
        int start = bytes.start();
        while (start < bytes.end() && has(unwanted, bytes.array()[start])) {
            start++;
        }
        return new Bytes(bytes.array(), start, bytes.end());
    }

    @SqlFunction("rtrim(bytea, bytea) bytea")
    public static Bytes trimEnd(Bytes bytes, Bytes unwanted) {
        int end = bytes.end();
        while (end > bytes.start() && has(unwanted, bytes.array()[end - 1])) {
            end--;
        }
        return new Bytes(bytes.array(), bytes.start(), end);
    }

    @SqlFunction("btrim(bytea, bytea) bytea")
    public static Bytes trim(Bytes bytes, Bytes unwanted) {
        return trimEnd(trimStart(bytes, unwanted), unwanted);
    }

    @SqlFunction("overlay(bytea, bytea, int4) bytea")
    public static Bytes overlay(Bytes bytes, Bytes replacement, long start) {
        return overlay(bytes, replacement, start, replacement.length());
    }

    @SqlFunction("overlay(bytea, bytea, int4, int4) bytea")
    public static Bytes overlay(Bytes bytes, Bytes replacement, long start, long count) {
        var out = new ByteArrayOutputStream();
        out.writeBytes(BinaryFunctions.substring(bytes, 1, start - 1).toArray());
        out.writeBytes(replacement.toArray());
        out.writeBytes(
                BinaryFunctions.substring(
                                bytes, IntegerArithmetic.add4(start, count), Long.MAX_VALUE / 2)
                        .toArray());
        return Bytes.of(out.toByteArray());
    }

    @SqlFunction("~~(bytea, bytea) bool")
    public static boolean like(CallSite site, Bytes bytes, Bytes pattern) {
        return LikeOperators.like(site, Bytes.of(asText(bytes)), Bytes.of(asText(pattern)));
    }

    @SqlFunction("!~~(bytea, bytea) bool")
    public static boolean notLike(CallSite site, Bytes bytes, Bytes pattern) {
        return !like(site, bytes, pattern);
    }

    @SqlFunction("like_escape(bytea, bytea) bytea")
    public static Bytes likeEscape(Bytes pattern, Bytes escape) {
        return Bytes.of(
                LikeOperators.likeEscape(asText(pattern), asText(escape)).getBytes(ISO_8859_1));
    }

    /// One character for each byte, so that `_` takes a byte.
    private static String asText(Bytes bytes) {
        return new String(bytes.array(), bytes.start(), bytes.length(), ISO_8859_1);
    }

    /// The value as the protocol's binary format has it.
    @SqlFunction("boolsend(bool) bytea")
    @SqlFunction("int2send(int2) bytea")
    @SqlFunction("int4send(int4) bytea")
    @SqlFunction("int8send(int8) bytea")
    @SqlFunction("float4send(float4) bytea")
    @SqlFunction("float8send(float8) bytea")
    @SqlFunction("numeric_send(numeric) bytea")
    @SqlFunction("record_send(record) bytea")
    @SqlFunction("textsend(text) bytea")
    @SqlFunction("uuid_send(uuid) bytea")
    @SqlFunction("date_send(date) bytea")
    @SqlFunction("timestamp_send(timestamp) bytea")
    @SqlFunction("timestamptz_send(timestamptz) bytea")
    public static Bytes send(CallSite site, Object value) {
        return Bytes.of(site.argumentType(0).encode(value));
    }

    @SqlFunction("crc32c(bytea) int8")
    public static long checksum(Bytes bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes.array(), bytes.start(), bytes.length());
        return sum.getValue();
    }

    private static boolean has(Bytes set, byte wanted) {
        return IntStream.range(set.start(), set.end()).anyMatch(i -> set.array()[i] == wanted);
    }
}

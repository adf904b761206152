package io.coppice.engine.function.extension;

import static io.coppice.engine.function.Volatility.VOLATILE;

import io.coppice.engine.function.SqlExtension;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.function.builtin.UuidGenerators;
import io.coppice.engine.types.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/// `uuid-ossp`: the UUIDs of RFC 4122.
@SqlExtension("uuid-ossp")
public final class UuidFunctions {
    private static final SecureRandom RANDOM = new SecureRandom();

    /// From 15 October 1582 to 1970.
    private static final long GREGORIAN_SECONDS = 12_219_292_800L;

    /// Marks a node as no network card's address.
    private static final long MULTICAST = 1L << 40;

    private static final long SEQUENCE_AND_NODE = RANDOM.nextLong();
    private static final AtomicLong LAST_TICK = new AtomicLong();

    private UuidFunctions() {}

    @SqlFunction("uuid_nil() uuid")
    public static Bytes nil() {
        return uuid(0, 0);
    }

    @SqlFunction("uuid_ns_dns() uuid")
    public static Bytes dnsNamespace() {
        return namespace(0);
    }

    @SqlFunction("uuid_ns_url() uuid")
    public static Bytes urlNamespace() {
        return namespace(1);
    }

    @SqlFunction("uuid_ns_oid() uuid")
    public static Bytes oidNamespace() {
        return namespace(2);
    }

    @SqlFunction("uuid_ns_x500() uuid")
    public static Bytes x500Namespace() {
        return namespace(4);
    }

    @SqlFunction(value = "uuid_generate_v1() uuid", volatility = VOLATILE)
    public static Bytes ofTime() {
        return ofTime(SEQUENCE_AND_NODE);
    }

    @SqlFunction(value = "uuid_generate_v1mc() uuid", volatility = VOLATILE)
    public static Bytes ofTimeAndRandomNode() {
        return ofTime(RANDOM.nextLong() | MULTICAST << 1);
    }

    @SqlFunction("uuid_generate_v3(namespace uuid, name text) uuid")
    public static Bytes ofMd5(Bytes namespace, Bytes name) {
        return ofName("md5", 3, namespace, name);
    }

    @SqlFunction(value = "uuid_generate_v4() uuid", volatility = VOLATILE)
    public static Bytes random() {
        return UuidGenerators.randomUuid();
    }

    @SqlFunction("uuid_generate_v5(namespace uuid, name text) uuid")
    public static Bytes ofSha1(Bytes namespace, Bytes name) {
        return ofName("sha1", 5, namespace, name);
    }

    private static Bytes namespace(long number) {
        return uuid(0x6ba7b8109dad11d1L + (number << 32), 0x80b400c04fd430c8L);
    }

    /// No two calls in a process get the same tick.
    private static Bytes ofTime(long sequenceAndNode) {
        Instant now = Instant.now();
        long clock = (now.getEpochSecond() + GREGORIAN_SECONDS) * 10_000_000 + now.getNano() / 100;
        long tick = LAST_TICK.updateAndGet(last -> Math.max(last + 1, clock));
        long high = tick << 32 | (tick >>> 16 & 0xffff0000L) | tick >>> 48;
        return ofVersion(1, high, sequenceAndNode | MULTICAST);
    }

    private static Bytes ofName(String algorithm, int version, Bytes namespace, Bytes name) {
        MessageDigest digest = Digest.named(algorithm).start();
        digest.update(namespace.toArray());
        ByteBuffer hash = ByteBuffer.wrap(digest.digest(name.toArray()));
        return ofVersion(version, hash.getLong(), hash.getLong());
    }

    private static Bytes ofVersion(long version, long high, long low) {
        return uuid((high & ~0xf000L) | version << 12, (low & -1L >>> 2) | Long.MIN_VALUE);
    }

    private static Bytes uuid(long high, long low) {
        return Bytes.of(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    }
}

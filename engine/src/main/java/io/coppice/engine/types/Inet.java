package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An `inet` or a `cidr`. Its value is bytes that sort as PostgreSQL does: the address's width, the
/// network's address, the length of the prefix, then the host's address.
///
/// @param width 32 or 128 bits
public record Inet(int width, BigInteger address, int prefix) {
    private static final int V4_BITS = 32;
    private static final int V6_BITS = 128;
    private static final int GROUPS = 8;

    /// PostgreSQL's numbers for the two families, in the binary form.
    private static final int V4_FAMILY = 2;

    private static final int V6_FAMILY = 3;

    private static final Pattern TEXT =
            Pattern.compile(
                    "(?:(\\d{1,3}(?:\\.\\d{1,3}){0,3})|([\\p{XDigit}:.]{2,45}))(?:/(\\d{1,3}))?");

    public static Inet unpack(Bytes value) {
        int size = value.length() / 2 - 1;
        return new Inet(
                size * Byte.SIZE,
                new BigInteger(1, value.array(), value.end() - size, size),
                value.array()[value.start() + 1 + size] & 0xFF);
    }

    public Bytes pack() {
        return Bytes.of(
                ByteBuffer.allocate(2 + 2 * width / Byte.SIZE)
                        .put((byte) (width / Byte.SIZE))
                        .put(network().bytes())
                        .put((byte) prefix)
                        .put(bytes())
                        .array());
    }

    public static Inet parse(TypeKind kind, String text) {
        Matcher parts = TEXT.matcher(text);
        try {
            if (parts.matches()) {
                return parts.group(1) != null
                        ? parseV4(kind, parts.group(1), parts.group(3)).checked(kind, text)
                        : parseV6(parts.group(2), parts.group(3)).checked(kind, text);
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw NumberText.invalid(kind, text);
    }

    /// Numbers may be left out at the end, if they are no part of the prefix.
    private static Inet parseV4(TypeKind kind, String address, @Nullable String prefix) {
        int given = address.split("\\.", -1).length;
        int usual = kind == TypeKind.CIDR ? classfulPrefix(address, given) : V4_BITS;
        int length = prefix == null ? usual : Integer.parseInt(prefix);
        if (given < length / Byte.SIZE && kind == TypeKind.INET) {
            throw new IllegalArgumentException();
        }
        return new Inet(
                V4_BITS,
                new BigInteger(
                        1, Inet4Address.ofLiteral(address + ".0".repeat(4 - given)).getAddress()),
                length);
    }

    /// That of the network's class, widened to take in the numbers that were written.
    private static int classfulPrefix(String address, int given) {
        int first = Integer.parseInt(address.split("\\.", -1)[0]);
        int ofClass =
                first >= 240 ? 32 : first >= 224 ? 8 : first >= 192 ? 24 : first >= 128 ? 16 : 8;
        int prefix = Math.max(ofClass, given * Byte.SIZE);
        return prefix == Byte.SIZE && first == 224 ? 4 : prefix;
    }

    private static Inet parseV6(String address, @Nullable String prefix) {
        byte[] bytes = Inet6Address.ofLiteral(address).getAddress();
        BigInteger number = new BigInteger(1, bytes);
        // The JDK turns a mapped address into the IPv4 one that it stands for.
        return new Inet(
                V6_BITS,
                bytes.length == 4 ? number.or(BigInteger.valueOf(0xFFFFL << V4_BITS)) : number,
                prefix == null ? V6_BITS : Integer.parseInt(prefix));
    }

    private Inet checked(TypeKind kind, String text) {
        if (prefix > width) {
            throw NumberText.invalid(kind, text);
        }
        if (kind == TypeKind.CIDR && !equals(network())) {
            throw SqlError.of(
                            SqlState.INVALID_TEXT_REPRESENTATION,
                            "invalid cidr value: \"%s\"",
                            text)
                    .detail("Value has bits set to right of mask.");
        }
        return this;
    }

    static Inet read(SqlType type, ByteBuffer in) {
        int family = in.get();
        int prefix = in.get() & 0xFF;
        in.get();
        byte[] bytes = new byte[in.get() & 0xFF];
        in.get(bytes);
        if (bytes.length * Byte.SIZE != (family == V4_FAMILY ? V4_BITS : V6_BITS)
                || family < V4_FAMILY
                || family > V6_FAMILY) {
            throw BinaryFormat.malformed(type);
        }
        Inet read = new Inet(bytes.length * Byte.SIZE, new BigInteger(1, bytes), prefix);
        return read.checked(type.kind(), read.toString());
    }

    byte[] encode(TypeKind kind) {
        return ByteBuffer.allocate(4 + width / Byte.SIZE)
                .put((byte) (isV4() ? V4_FAMILY : V6_FAMILY))
                .put((byte) prefix)
                .put((byte) (kind == TypeKind.CIDR ? 1 : 0))
                .put((byte) (width / Byte.SIZE))
                .put(bytes())
                .array();
    }

    public boolean isV4() {
        return width == V4_BITS;
    }

    /// Ones for the bits past the prefix.
    public BigInteger hostMask() {
        return BigInteger.ONE.shiftLeft(width - prefix).subtract(BigInteger.ONE);
    }

    public Inet network() {
        return withAddress(address.andNot(hostMask()));
    }

    public Inet withAddress(BigInteger other) {
        return new Inet(width, other, prefix);
    }

    public Inet withPrefix(int other) {
        return new Inet(width, address, other);
    }

    public boolean covers(Inet other) {
        return width == other.width
                && prefix <= other.prefix
                && other.withPrefix(prefix).network().equals(network());
    }

    private byte[] bytes() {
        // A bit above the highest keeps the leading zeros.
        return Arrays.copyOfRange(address.setBit(width).toByteArray(), 1, 1 + width / Byte.SIZE);
    }

    /// The address alone. IPv6 leaves out its first longest run of zero groups.
    public String host() {
        if (isV4()) {
            return dotted();
        }
        long above = address.bitLength() <= 48 ? address.longValue() >> V4_BITS : -1;
        if (above == 0xFFFF || (above == 0 && address.bitLength() > 16)) {
            return (above == 0 ? "::" : "::ffff:") + dotted();
        }
        return compressed(IntStream.range(0, GROUPS).mapToObj(this::groupText).toList(), 2);
    }

    private static String compressed(List<String> groups, int shortestRun) {
        for (int run = groups.size(); run >= shortestRun; run--) {
            int start = Collections.indexOfSubList(groups, Collections.nCopies(run, "0"));
            if (start >= 0) {
                return String.join(":", groups.subList(0, start))
                        + "::"
                        + String.join(":", groups.subList(start + run, groups.size()));
            }
        }
        return String.join(":", groups);
    }

    private String groupText(int i) {
        return Integer.toHexString(address.shiftRight(V6_BITS - 16 * (i + 1)).intValue() & 0xFFFF);
    }

    private String dotted() {
        return IntStream.of(24, 16, 8, 0)
                .mapToObj(shift -> Integer.toString(address.intValue() >> shift & 0xFF))
                .collect(Collectors.joining("."));
    }

    /// An `inet` that is one host is written without its prefix.
    public String abbreviated() {
        return prefix == width ? host() : toString();
    }

    /// A `cidr` without the numbers that lie wholly past its prefix.
    public String abbreviatedNetwork() {
        if (isV4()) {
            List<String> numbers = List.of(dotted().split("\\.", -1));
            return String.join(
                            ".", numbers.subList(0, Math.max(1, Math.ceilDiv(prefix, Byte.SIZE))))
                    + "/"
                    + prefix;
        }
        int count = Math.max(2, Math.ceilDiv(prefix, 16));
        List<String> groups = IntStream.range(0, count).mapToObj(this::groupText).toList();
        return (count == GROUPS && host().contains(".") ? host() : compressed(groups, 1))
                + "/"
                + prefix;
    }

    @Override
    public String toString() {
        return host() + "/" + prefix;
    }
}

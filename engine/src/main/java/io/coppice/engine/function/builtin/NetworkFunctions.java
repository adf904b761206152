package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.CastContext;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Inet;
import io.coppice.engine.types.Modifiers;
import io.coppice.engine.types.TypeKind;
import java.math.BigInteger;
import java.util.function.BinaryOperator;

/// Addresses and the networks that hold them.
public final class NetworkFunctions {
    private NetworkFunctions() {}

    @SqlCast("cidr -> inet")
    public static Bytes asAddress(Bytes value) {
        return value;
    }

    @SqlCast(value = "inet -> cidr", context = CastContext.ASSIGNMENT)
    @SqlFunction("network(inet) cidr")
    public static Bytes network(Bytes value) {
        return Inet.unpack(value).network().pack();
    }

    @SqlCast(value = "inet -> text, varchar", context = CastContext.ASSIGNMENT)
    public static Bytes text(CallSite site, Bytes value) {
        return Modifiers.fit(site.resultType(), Bytes.of(Inet.unpack(value).toString()));
    }

    @SqlFunction("host(inet) text")
    public static String host(Bytes value) {
        return Inet.unpack(value).host();
    }

    @SqlFunction("masklen(inet) int4")
    public static long prefix(Bytes value) {
        return Inet.unpack(value).prefix();
    }

    @SqlFunction("family(inet) int4")
    public static long family(Bytes value) {
        return Inet.unpack(value).isV4() ? 4 : 6;
    }

    @SqlFunction("set_masklen(inet, int4) inet")
    @SqlFunction("set_masklen(cidr, int4) cidr")
    public static Bytes withPrefix(CallSite site, Bytes value, long prefix) {
        Inet network = Inet.unpack(value);
        if (prefix < -1 || prefix > network.width()) {
            throw Errors.invalidArgument("invalid mask length: %d", prefix);
        }
        Inet changed = network.withPrefix(prefix < 0 ? network.width() : (int) prefix);
        return (site.resultType().kind() == TypeKind.CIDR ? changed.network() : changed).pack();
    }

    @SqlFunction("broadcast(inet) inet")
    public static Bytes broadcast(Bytes value) {
        Inet network = Inet.unpack(value);
        return network.withAddress(network.address().or(network.hostMask())).pack();
    }

    @SqlFunction("netmask(inet) inet")
    public static Bytes mask(Bytes value) {
        Inet network = Inet.unpack(value);
        return network.withAddress(network.withPrefix(0).hostMask())
                .network()
                .withPrefix(network.width())
                .pack();
    }

    @SqlFunction("hostmask(inet) inet")
    public static Bytes hostMask(Bytes value) {
        Inet network = Inet.unpack(value);
        return new Inet(network.width(), network.hostMask(), network.width()).pack();
    }

    @SqlFunction("abbrev(inet) text")
    public static String abbreviateAddress(Bytes value) {
        return Inet.unpack(value).abbreviated();
    }

    @SqlFunction("abbrev(cidr) text")
    public static String abbreviateNetwork(Bytes value) {
        return Inet.unpack(value).abbreviatedNetwork();
    }

    @SqlFunction("inet_same_family(inet, inet) bool")
    public static boolean sameFamily(Bytes one, Bytes other) {
        return family(one) == family(other);
    }

    /// The smallest network that holds both.
    @SqlFunction("inet_merge(inet, inet) cidr")
    public static Bytes merge(Bytes one, Bytes other) {
        if (!sameFamily(one, other)) {
            throw Errors.invalidArgument("cannot merge addresses from different families");
        }
        Inet first = Inet.unpack(one);
        Inet second = Inet.unpack(other);
        int common = first.width() - first.address().xor(second.address()).bitLength();
        return first.withPrefix(Math.min(common, Math.min(first.prefix(), second.prefix())))
                .network()
                .pack();
    }

    @SqlFunction("~(inet) inet")
    public static Bytes not(Bytes value) {
        Inet network = Inet.unpack(value);
        return network.withAddress(network.withPrefix(0).hostMask().andNot(network.address()))
                .pack();
    }

    @SqlFunction("&(inet, inet) inet")
    public static Bytes and(Bytes one, Bytes other) {
        return combined(one, other, "AND", BigInteger::and);
    }

    @SqlFunction("|(inet, inet) inet")
    public static Bytes or(Bytes one, Bytes other) {
        return combined(one, other, "OR", BigInteger::or);
    }

    private static Bytes combined(
            Bytes one, Bytes other, String name, BinaryOperator<BigInteger> operator) {
        if (!sameFamily(one, other)) {
            throw Errors.invalidArgument("cannot %s inet values of different sizes", name);
        }
        Inet first = Inet.unpack(one);
        Inet second = Inet.unpack(other);
        return new Inet(
                        first.width(),
                        operator.apply(first.address(), second.address()),
                        Math.max(first.prefix(), second.prefix()))
                .pack();
    }

    @SqlFunction(">>=(inet, inet) bool")
    public static boolean covers(Bytes outer, Bytes inner) {
        return Inet.unpack(outer).covers(Inet.unpack(inner));
    }

    @SqlFunction("<<=(inet, inet) bool")
    public static boolean isCovered(Bytes inner, Bytes outer) {
        return covers(outer, inner);
    }

    @SqlFunction(">>(inet, inet) bool")
    public static boolean contains(Bytes outer, Bytes inner) {
        return prefix(outer) < prefix(inner) && covers(outer, inner);
    }

    @SqlFunction("<<(inet, inet) bool")
    public static boolean isContained(Bytes inner, Bytes outer) {
        return contains(outer, inner);
    }

    @SqlFunction("&&(inet, inet) bool")
    public static boolean overlap(Bytes one, Bytes other) {
        return covers(one, other) || covers(other, one);
    }

    @SqlFunction("+(inet, int8) inet")
    public static Bytes add(Bytes value, long hosts) {
        return moved(value, BigInteger.valueOf(hosts));
    }

    @SqlFunction("+(int8, inet) inet")
    public static Bytes add(long hosts, Bytes value) {
        return add(value, hosts);
    }

    @SqlFunction("-(inet, int8) inet")
    public static Bytes subtract(Bytes value, long hosts) {
        return moved(value, BigInteger.valueOf(hosts).negate());
    }

    @SqlFunction("-(inet, inet) int8")
    public static long distance(Bytes to, Bytes from) {
        if (family(to) != family(from)) {
            throw Errors.invalidArgument("cannot subtract inet values of different sizes");
        }
        BigInteger distance = Inet.unpack(to).address().subtract(Inet.unpack(from).address());
        if (distance.bitLength() >= Long.SIZE) {
            throw outOfRange();
        }
        return distance.longValue();
    }

    private static Bytes moved(Bytes value, BigInteger hosts) {
        Inet network = Inet.unpack(value);
        BigInteger address = network.address().add(hosts);
        if (address.signum() < 0 || address.bitLength() > network.width()) {
            throw outOfRange();
        }
        return network.withAddress(address).pack();
    }

    private static SqlError outOfRange() {
        return SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "result is out of range");
    }
}

package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.MacAddressType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/// The casts and operators of `macaddr` and `macaddr8`.
public final class MacAddressFunctions {
    /// The bytes that name the manufacturer.
    private static final int PREFIX_BYTES = 3;

    private MacAddressFunctions() {}

    @SqlCast("macaddr -> macaddr8")
    public static Bytes widen(Bytes address) {
        return MacAddressType.widened(address.toArray());
    }

    @SqlCast("macaddr8 -> macaddr")
    public static Bytes narrow(Bytes address) {
        byte[] bytes = address.toArray();
        byte[] narrow = ByteBuffer.allocate(6).put(bytes, 0, 3).put(bytes, 5, 3).array();
        if (!MacAddressType.widened(narrow).equals(address)) {
            throw SqlError.of(
                            SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                            "macaddr8 data out of range to convert to macaddr")
                    .hint(
                            "Only an address whose fourth and fifth bytes are FF and FE has a short form.");
        }
        return Bytes.of(narrow);
    }

    @SqlFunction("trunc(macaddr) macaddr")
    @SqlFunction("trunc(macaddr8) macaddr8")
    public static Bytes manufacturer(Bytes address) {
        byte[] bytes = address.toArray();
        Arrays.fill(bytes, PREFIX_BYTES, bytes.length, (byte) 0);
        return Bytes.of(bytes);
    }

    @SqlFunction("macaddr8_set7bit(macaddr8) macaddr8")
    public static Bytes setSeventhBit(Bytes address) {
        byte[] bytes = address.toArray();
        bytes[0] |= 2;
        return Bytes.of(bytes);
    }

    @SqlFunction("~(macaddr) macaddr")
    @SqlFunction("~(macaddr8) macaddr8")
    public static Bytes not(Bytes address) {
        return combine(address, address, (octet, _) -> ~octet);
    }

    @SqlFunction("&(macaddr, macaddr) macaddr")
    @SqlFunction("&(macaddr8, macaddr8) macaddr8")
    public static Bytes and(Bytes left, Bytes right) {
        return combine(left, right, (first, second) -> first & second);
    }

    @SqlFunction("|(macaddr, macaddr) macaddr")
    @SqlFunction("|(macaddr8, macaddr8) macaddr8")
    public static Bytes or(Bytes left, Bytes right) {
        return combine(left, right, (first, second) -> first | second);
    }

    private static Bytes combine(Bytes left, Bytes right, IntBinaryOperator operator) {
        byte[] bytes = left.toArray();
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) operator.applyAsInt(bytes[i], right.array()[right.start() + i]);
        }
        return Bytes.of(bytes);
    }
}

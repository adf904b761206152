package io.coppice.engine.function.builtin;

import static io.coppice.engine.function.CastContext.EXPLICIT;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlCast;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/// Operators, functions and casts of `bit` and `bit varying`. Bits count from the left.
public final class BitStringFunctions {
    private BitStringFunctions() {}

    @SqlCast("bit, varbit -> bit, varbit")
    @SqlCast("bit -> bit")
    @SqlCast("varbit -> varbit")
    public static Bytes fit(CallSite site, Bytes bits) {
        return (Bytes) site.resultType().fit(bits);
    }

    /// What a written cast does: it drops bits on the right, or for `bit(n)` adds zeros there.
    static Bytes resize(SqlType type, Bytes bits) {
        int length =
                type.kind() == TypeKind.BIT
                        ? type.length()
                        : Math.min(type.length(), bits.length());
        return generate(length, i -> bitOrZero(bits, i));
    }

    @SqlCast(value = "int4, int8 -> bit", context = EXPLICIT)
    public static Bytes fromInteger(CallSite site, long value) {
        int length = Math.max(1, site.resultType().length());
        return generate(length, i -> (int) (value >> Math.min(length - 1 - i, Long.SIZE - 1)));
    }

    @SqlCast(value = "bit -> int4, int8", context = EXPLICIT)
    public static long toInteger(CallSite site, Bytes bits) {
        TypeKind kind = site.resultType().kind();
        if (bits.length() > kind.widthBytes() * Byte.SIZE) {
            throw Errors.outOfRange(kind);
        }
        long value = Long.parseUnsignedLong("0" + bits, 2);
        return kind == TypeKind.INT4 ? (int) value : value;
    }

    @SqlFunction("&(bit, bit) bit")
    public static Bytes and(Bytes left, Bytes right) {
        return combine("AND", left, right, (one, other) -> one & other);
    }

    @SqlFunction("|(bit, bit) bit")
    public static Bytes or(Bytes left, Bytes right) {
        return combine("OR", left, right, (one, other) -> one | other);
    }

    @SqlFunction("#(bit, bit) bit")
    public static Bytes xor(Bytes left, Bytes right) {
        return combine("XOR", left, right, (one, other) -> one ^ other);
    }

    @SqlFunction("~(bit) bit")
    public static Bytes not(Bytes bits) {
        return generate(bits.length(), i -> ~bitOrZero(bits, i));
    }

    @SqlFunction("<<(bit, int4) bit")
    public static Bytes shiftLeft(Bytes bits, long places) {
        return generate(bits.length(), i -> bitOrZero(bits, i + places));
    }

    @SqlFunction(">>(bit, int4) bit")
    public static Bytes shiftRight(Bytes bits, long places) {
        return shiftLeft(bits, -places);
    }

    @SqlFunction("octet_length(bit) int4")
    public static long octets(Bytes bits) {
        return Math.ceilDiv(bits.length(), Byte.SIZE);
    }

    @SqlFunction("bit_count(bit) int8")
    public static long ones(Bytes bits) {
        return IntStream.range(0, bits.length()).map(i -> bitOrZero(bits, i)).sum();
    }

    /// Unlike in a `bytea`, nothing is found in an empty string.
    @SqlFunction("position(bit, bit) int4")
    public static long position(Bytes bits, Bytes part) {
        return bits.length() == 0 ? 0 : bits.toString().indexOf(part.toString()) + 1;
    }

    @SqlFunction("get_bit(bit, int4) int4")
    public static long bit(Bytes bits, long index) {
        if (index < 0 || index >= bits.length()) {
            throw SqlError.of(
                    SqlState.ARRAY_SUBSCRIPT_ERROR,
                    "bit index %d out of valid range (0..%d)",
                    index,
                    bits.length() - 1);
        }
        return bitOrZero(bits, index);
    }

    @SqlFunction("set_bit(bit, int4, int4) bit")
    public static Bytes withBit(Bytes bits, long index, long bit) {
        boolean same = bit(bits, index) == bit;
        if (bit != 0 && bit != 1) {
            throw Errors.invalidArgument("new bit must be 0 or 1");
        }
        return same
                ? bits
                : generate(bits.length(), i -> i == index ? (int) bit : bitOrZero(bits, i));
    }

    private static Bytes combine(String name, Bytes left, Bytes right, IntBinaryOperator operator) {
        if (left.length() != right.length()) {
            throw SqlError.of(
                    SqlState.STRING_DATA_LENGTH_MISMATCH,
                    "cannot %s bit strings of different sizes",
                    name);
        }
        return generate(
                left.length(), i -> operator.applyAsInt(bitOrZero(left, i), bitOrZero(right, i)));
    }

    private static int bitOrZero(Bytes bits, long index) {
        return index < 0 || index >= bits.length()
                ? 0
                : bits.array()[bits.start() + (int) index] & 1;
    }

    /// @param bits gives each in its lowest bit
    private static Bytes generate(int length, IntUnaryOperator bits) {
        byte[] digits = new byte[length];
        for (int i = 0; i < length; i++) {
            digits[i] = (byte) ('0' + (bits.applyAsInt(i) & 1));
        }
        return Bytes.of(digits);
    }
}

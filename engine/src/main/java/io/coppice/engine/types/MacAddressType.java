package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// `macaddr` and `macaddr8`, held as their six or eight bytes.
public final class MacAddressType extends BuiltInType {
    private static final int SHORT_BYTES = 6;

    /// In a layout, `N` is an octet of any number of digits, and `B` one of two at most.
    private static final List<Pattern> SHORT_LAYOUTS =
            Stream.of(
                            "N:N:N:N:N:N",
                            "N-N-N-N-N-N",
                            "BBB:BBB",
                            "BBB-BBB",
                            "BB\\.BB\\.BB",
                            "BB-BB-BB",
                            "BBBBBB")
                    .map(layout -> layout.replace("N", "\\s*+(?:0[xX])?+0*(\\p{XDigit}{1,8}+)"))
                    .map(layout -> layout.replace("B", "\\s*+(\\p{XDigit}{1,2}+)"))
                    .map(layout -> Pattern.compile(layout + "\\s*+"))
                    .toList();

    private static final Pattern LONG_LAYOUT =
            Pattern.compile(
                    "\\s*+((?:\\p{XDigit}{2}[-:.]?){6}(?:(?:\\p{XDigit}{2}[-:.]?){2})?)\\s*+");

    MacAddressType(TypeKind kind) {
        super(kind);
    }

    /// Six bytes become eight by `ff:fe` in the middle.
    public static Bytes widened(byte[] address) {
        return Bytes.of(
                address.length != SHORT_BYTES
                        ? address
                        : ByteBuffer.allocate(Long.BYTES)
                                .put(address, 0, 3)
                                .putShort((short) 0xFFFE)
                                .put(address, 3, 3)
                                .array());
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return kind() == TypeKind.MACADDR ? readShort(text.toString()) : readLong(text.toString());
    }

    private Bytes readShort(String text) {
        Matcher octets =
                SHORT_LAYOUTS.stream()
                        .map(layout -> layout.matcher(text))
                        .filter(Matcher::matches)
                        .findFirst()
                        .orElseThrow(() -> NumberText.invalid(kind(), text));
        byte[] address = new byte[SHORT_BYTES];
        for (int i = 0; i < address.length; i++) {
            long octet = Long.parseLong(octets.group(i + 1), 16);
            if (octet > 0xFF) {
                throw SqlError.of(
                        SqlState.NUMERIC_VALUE_OUT_OF_RANGE,
                        "invalid octet value in \"macaddr\" value: \"%s\"",
                        text);
            }
            address[i] = (byte) octet;
        }
        return Bytes.of(address);
    }

    private Bytes readLong(String text) {
        Matcher address = LONG_LAYOUT.matcher(text);
        if (!address.matches() || Stream.of("-", ":", ".").filter(text::contains).count() > 1) {
            throw NumberText.invalid(kind(), text);
        }
        return widened(HexFormat.of().parseHex(address.group(1).replaceAll("[-:.]", "")));
    }

    @Override
    public String toText(Object value, TextContext context) {
        return HexFormat.ofDelimiter(":").formatHex(encode(value));
    }

    @Override
    public byte[] encode(Object value) {
        return ((Bytes) value).toArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        byte[] address =
                BinaryFormat.take(
                        in, in.remaining() == SHORT_BYTES ? SHORT_BYTES : kind().widthBytes());
        return kind() == TypeKind.MACADDR ? Bytes.of(address) : widened(address);
    }
}

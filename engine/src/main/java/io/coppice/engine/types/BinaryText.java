package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/// The text forms of `bytea` and `uuid`.
public final class BinaryText {
    private static final Pattern UUID_DIGITS =
            Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
    private static final Pattern OCTAL_BYTE = Pattern.compile("[0-3][0-7][0-7]");

    private BinaryText() {}

    public static String hex(Bytes bytes) {
        return HexFormat.of().formatHex(bytes.array(), bytes.start(), bytes.end());
    }

    /// Doubles backslashes, and writes in octal the bytes that `isOctal` takes.
    public static String escaped(Bytes bytes, IntPredicate isOctal) {
        var out = new StringBuilder();
        for (int i = bytes.start(); i < bytes.end(); i++) {
            int b = bytes.array()[i] & 0xFF;
            if (isOctal.test(b)) {
                out.append('\\').append(b >> 6).append(b >> 3 & 7).append(b & 7);
            } else {
                out.repeat(b, b == '\\' ? 2 : 1);
            }
        }
        return out.toString();
    }

    static Bytes parseBytea(Bytes text) {
        boolean hex =
                text.length() >= 2
                        && text.array()[text.start()] == '\\'
                        && text.array()[text.start() + 1] == 'x';
        return hex ? parseHex(text.toString().substring(2)) : parseEscaped(text);
    }

    public static Bytes parseHex(String text) {
        String digits = text.replaceAll("\\s", "");
        digits.codePoints()
                .filter(c -> !HexFormat.isHexDigit(c))
                .findFirst()
                .ifPresent(
                        c -> {
                            throw SqlError.of(
                                    SqlState.INVALID_PARAMETER_VALUE,
                                    "invalid hexadecimal digit: \"%c\"",
                                    c);
                        });
        if (digits.length() % 2 != 0) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "invalid hexadecimal data: odd number of digits");
        }
        return Bytes.of(HexFormat.of().parseHex(digits));
    }

    /// Reads bytes in which a backslash is doubled or starts three octal digits.
    public static Bytes parseEscaped(Bytes text) {
        var out = new ByteArrayOutputStream();
        byte[] array = text.array();
        int i = text.start();
        while (i < text.end()) {
            if (array[i] != '\\') {
                out.write(array[i++]);
            } else if (i + 1 < text.end() && array[i + 1] == '\\') {
                out.write('\\');
                i += 2;
            } else {
                String digits = new Bytes(array, i + 1, Math.min(i + 4, text.end())).toString();
                if (!OCTAL_BYTE.matcher(digits).matches()) {
                    throw SqlError.of(
                            SqlState.INVALID_TEXT_REPRESENTATION,
                            "invalid input syntax for type bytea");
                }
                out.write(Integer.parseInt(digits, 8));
                i += 4;
            }
        }
        return Bytes.of(out.toByteArray());
    }

    static Bytes parseUuid(String text) {
        String digits =
                text.startsWith("{") && text.endsWith("}")
                        ? text.substring(1, text.length() - 1)
                        : text;
        if (!UUID_DIGITS.matcher(digits).matches()) {
            throw NumberText.invalid(TypeKind.UUID, text);
        }
        return Bytes.of(HexFormat.of().parseHex(digits.replace("-", "")));
    }

    static String formatUuid(Bytes uuid) {
        return new StringBuilder(hex(uuid))
                .insert(20, '-')
                .insert(16, '-')
                .insert(12, '-')
                .insert(8, '-')
                .toString();
    }
}

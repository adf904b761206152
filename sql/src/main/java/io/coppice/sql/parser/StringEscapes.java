package io.coppice.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Decodes the escapes of `E'...'` and `U&'...'` literals.
final class StringEscapes {
    private static final Pattern BACKSLASH =
            Pattern.compile(
                    "(?<bytes>(?:\\\\(?:[0-7]{1,3}|x\\p{XDigit}{1,2}))+)|\\\\(?:u(?<short>\\p{XDigit}{4})|U(?<long>\\p{XDigit}{8})|(?<other>.))",
                    Pattern.DOTALL);

    private static final Pattern UNICODE_ESCAPES = unicodeEscapes('\\');

    private StringEscapes() {}

    static String backslash(String content, int position) {
        return requireValid(
                BACKSLASH
                        .matcher(content)
                        .replaceAll(escape -> backslashReplacement(escape, position)),
                position);
    }

    private static String backslashReplacement(MatchResult escape, int position) {
        String hex = escape.group("short") != null ? escape.group("short") : escape.group("long");
        String bytes = escape.group("bytes");
        return Matcher.quoteReplacement(
                hex != null
                        ? character(hex, position)
                        : bytes != null ? utf8(bytes) : single(escape.group("other"), position));
    }

    static String unicode(String content, char escapeCharacter, int position) {
        Pattern escapes =
                escapeCharacter == '\\' ? UNICODE_ESCAPES : unicodeEscapes(escapeCharacter);
        return requireValid(
                escapes.matcher(content).replaceAll(escape -> unicodeReplacement(escape, position)),
                position);
    }

    private static Pattern unicodeEscapes(char escapeCharacter) {
        String mark = Pattern.quote(String.valueOf(escapeCharacter));
        return Pattern.compile(mark + "(?:(\\p{XDigit}{4})|\\+(\\p{XDigit}{6})|(" + mark + "))?");
    }

    private static String unicodeReplacement(MatchResult escape, int position) {
        String hex = escape.group(1) != null ? escape.group(1) : escape.group(2);
        if (hex == null && escape.group(3) == null) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape").at(position);
        }
        return Matcher.quoteReplacement(hex == null ? escape.group(3) : character(hex, position));
    }

    private static String single(String letter, int position) {
        return switch (letter) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "v" -> Character.toString(11);
            case "u", "U" ->
                    throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid Unicode escape")
                            .at(position);
            default -> letter;
        };
    }

    private static String character(String hex, int position) {
        long codePoint = Long.parseLong(hex, 16);
        if (codePoint == 0 || codePoint > Character.MAX_CODE_POINT) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape value").at(position);
        }
        return Character.toString((int) codePoint);
    }

    /// Decodes a run of octal and hexadecimal escapes together, since one character may take several.
    private static String utf8(String escapes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String digits : escapes.substring(1).split("\\\\", -1)) {
            bytes.write(
                    digits.startsWith("x")
                            ? Integer.parseInt(digits.substring(1), 16)
                            : Integer.parseInt(digits, 8));
        }
        try {
            String text =
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
            if (text.indexOf('\0') >= 0) {
                throw invalidBytes(new byte[1]);
            }
            return text;
        } catch (CharacterCodingException _) {
            throw invalidBytes(bytes.toByteArray());
        }
    }

    private static SqlError invalidBytes(byte[] bytes) {
        return SqlError.of(
                SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                "invalid byte sequence for encoding \"UTF8\": %s",
                HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(bytes));
    }

    private static String requireValid(String text, int position) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair").at(position);
        }
        return text;
    }
}

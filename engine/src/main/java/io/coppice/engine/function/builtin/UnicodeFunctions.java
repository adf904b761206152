package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.SqlFunction;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Code points by their numbers, and what Unicode says of them.
public final class UnicodeFunctions {
    private static final Pattern ESCAPE =
            Pattern.compile(
                    "\\\\(?:u?(\\p{XDigit}{4})|\\+(\\p{XDigit}{6})|U(\\p{XDigit}{8})|(\\\\))?");

    private UnicodeFunctions() {}

    @SqlFunction("unistr(text) text")
    public static String unescape(String text) {
        String decoded =
                ESCAPE.matcher(text)
                        .replaceAll(escape -> Matcher.quoteReplacement(character(escape)));
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(decoded)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair");
        }
        return decoded;
    }

    private static String character(MatchResult escape) {
        if (escape.group(4) != null) {
            return "\\";
        }
        String digits = escape.group().replaceAll("\\P{XDigit}", "");
        if (digits.isEmpty()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape");
        }
        long codePoint = Long.parseLong(digits, 16);
        if (codePoint == 0 || codePoint > Character.MAX_CODE_POINT) {
            throw Errors.invalidArgument("invalid Unicode code point: %04X", codePoint);
        }
        return Character.toString((int) codePoint);
    }

    @SqlFunction("unicode_assigned(text) bool")
    public static boolean isAssigned(String text) {
        return text.codePoints().allMatch(Character::isDefined);
    }
}

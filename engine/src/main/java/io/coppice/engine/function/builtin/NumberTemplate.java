package io.coppice.engine.function.builtin;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A template of `to_char` and `to_number` for numbers, such as `FM9,990.00`.
///
/// @param tokens without `FM`
/// @param bare whether `FM` takes the padding away
/// @param whole the `9`s and `0`s before the point, those after `V` included
/// @param shift how many of them follow `V`, which multiplies by ten for each
record NumberTemplate(List<Token> tokens, boolean bare, String whole, String fraction, int shift) {
    enum Code {
        DIGIT,
        POINT,
        COMMA,
        S,
        SG,
        MI,
        PL,
        PR,
        L,
        V,
        TH,
        RN,
        EEEE,
        TEXT
    }

    record Token(Code code, String text) {}

    private static final Pattern TOKEN =
            Pattern.compile(
                    "(?s)\"((?:\\\\.|[^\"])*+)\"?|\\\\(\")|([90.,DGSLVBCdgslvbc](?<![Ss](?=[GgPp]))|FM|MI|PL|SG|SP|PR|TH|RN|EEEE|fm|mi|pl|sg|sp|pr|th|rn|eeee)|(.)");

    static NumberTemplate of(Bytes template) {
        List<Token> tokens = new ArrayList<>();
        boolean bare = false;
        for (MatchResult found : TOKEN.matcher(template.toString()).results().toList()) {
            if (found.group(3) == null) {
                String text =
                        found.group(1) != null
                                ? found.group(1).replaceAll("(?s)\\\\(.)", "$1")
                                : found.group();
                tokens.add(new Token(Code.TEXT, found.group(2) != null ? "\"" : text));
                continue;
            }
            String name = found.group().toUpperCase(Locale.ROOT);
            bare |= name.equals("FM");
            switch (name) {
                case "FM", "B", "C", "SP" -> {}
                case "9", "0" -> add(tokens, new Token(Code.DIGIT, name));
                case ".", "D" -> add(tokens, new Token(Code.POINT, name));
                case ",", "G" -> add(tokens, new Token(Code.COMMA, name));
                default -> add(tokens, new Token(Code.valueOf(name), found.group()));
            }
        }
        String fraction = digitsAfter(Code.POINT, tokens);
        String all = digits(tokens);
        NumberTemplate parsed =
                new NumberTemplate(
                        tokens,
                        bare,
                        all.substring(0, all.length() - fraction.length()),
                        fraction,
                        digitsAfter(Code.V, tokens).length());
        if (parsed.has(Code.RN) && Lists.any(tokens, NumberTemplate::conflictsWithRoman)) {
            throw invalid("\"RN\" is incompatible with other formats");
        }
        if (parsed.has(Code.EEEE)
                && (bare || parsed.has(Code.S, Code.SG, Code.MI, Code.PL, Code.PR, Code.V))) {
            throw invalid("\"EEEE\" is incompatible with other formats");
        }
        return parsed;
    }

    private static boolean conflictsWithRoman(Token token) {
        return token.text().equals("0")
                || !EnumSet.of(Code.RN, Code.TEXT, Code.DIGIT, Code.COMMA, Code.L, Code.TH)
                        .contains(token.code());
    }

    private static void add(List<Token> tokens, Token token) {
        Code code = token.code();
        for (Token earlier : tokens) {
            String conflict = conflict(earlier.code(), code);
            if (conflict != null) {
                throw invalid(code == Code.DIGIT ? conflict.replace("9", token.text()) : conflict);
            }
        }
        tokens.add(token);
    }

    private static @Nullable String conflict(Code first, Code second) {
        Set<Code> both = EnumSet.of(first, second);
        boolean hasOtherSign =
                both.contains(Code.MI) || both.contains(Code.PL) || both.contains(Code.SG);
        if (first == second && EnumSet.of(Code.POINT, Code.S, Code.RN, Code.EEEE).contains(first)) {
            return first == Code.POINT
                    ? "multiple decimal points"
                    : "cannot use \"" + first + "\" twice";
        } else if (first == Code.EEEE) {
            return "\"EEEE\" must be the last pattern used";
        } else if (first == Code.PR && second == Code.DIGIT) {
            return "\"9\" must be ahead of \"PR\"";
        } else if (both.equals(EnumSet.of(Code.V, Code.POINT))) {
            return "cannot use \"V\" and decimal point together";
        } else if (second == Code.PR && (hasOtherSign || first == Code.S)) {
            return "cannot use \"PR\" and \"S\"/\"PL\"/\"MI\"/\"SG\" together";
        } else if (second == Code.S && (hasOtherSign || first == Code.PR)) {
            return "cannot use \"S\" and \"PL\"/\"MI\"/\"SG\"/\"PR\" together";
        }
        return first == Code.S && hasOtherSign
                ? "cannot use \"S\" and \"" + second + "\" together"
                : null;
    }

    private static String digitsAfter(Code mark, List<Token> tokens) {
        return digits(tokens.stream().dropWhile(token -> token.code() != mark).toList());
    }

    private static String digits(List<Token> tokens) {
        return tokens.stream()
                .filter(token -> token.code() == Code.DIGIT)
                .map(Token::text)
                .collect(Collectors.joining());
    }

    int scale() {
        return fraction.length();
    }

    boolean has(Code... codes) {
        return Lists.any(tokens, token -> Arrays.asList(codes).contains(token.code()));
    }

    /// The same with only so many decimals, for a float that has no more.
    NumberTemplate withScale(int scale) {
        return new NumberTemplate(
                tokens, bare, whole, fraction.substring(0, Math.min(scale, scale())), shift);
    }

    private static SqlError invalid(String message) {
        return SqlError.of(SqlState.SYNTAX_ERROR, "%s", message);
    }
}

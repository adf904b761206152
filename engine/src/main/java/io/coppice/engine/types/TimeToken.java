package io.coppice.engine.types;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A piece of the text of a date, time or interval, in lower case.
record TimeToken(Kind kind, String text) {
    enum Kind {
        /// Digits with colons.
        CLOCK("\\d+:[\\d:.]*+"),
        /// Pieces joined by `-`, `/` or `.`: a date, or a zone's long name.
        JOINED(
                "\\d+([-/.])(?:\\d+\\1(?:\\d|\\1)*+|(?!\\d)(?:[a-z\\d]|\\1)*+)|\\d+[-/]\\d+|[a-z]+[-/.+\\d][-+/_.:a-z\\d]*+"),
        NUMBER("\\d+(?:\\.\\d+)?|\\.\\d*"),
        /// Digits after a sign: an offset, or a part of an interval.
        SIGNED("[+-]\\s*+\\d[\\d:.-]*+"),
        WORD("(?:[+-]\\s*+)?[a-z]+");

        private final Pattern pattern;

        Kind(String pattern) {
            this.pattern = Pattern.compile(pattern);
        }
    }

    private static final int MAX_CHARACTERS = 256;
    private static final Pattern IGNORED = Pattern.compile("[\\s\\p{Punct}&&[^-+.]]*+");

    /// A word that a number may follow at once, as in `T1200` and `1h30m`.
    private static final Pattern KEYWORD =
            Pattern.compile(
                    "(?:[tjdhmsy]|jd|julian|mm|[ap]m|ad|bc|at|on|dst|epoch|now|today|tomorrow|yesterday|"
                            + "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
                            + "sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|"
                            + "(?:sun|mon|tues?|wed(?:s|nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:day)?)(?=[+\\d])");

    /// Null if the text has a character that no token can.
    static @Nullable List<TimeToken> split(String text) {
        List<TimeToken> tokens = new ArrayList<>();
        Matcher matcher = IGNORED.matcher(text.toLowerCase(Locale.ROOT));
        int end = matcher.regionEnd();
        int characters = 0;
        for (int at = 0;
                matcher.usePattern(IGNORED).region(at, end).lookingAt() && matcher.end() < end;
                at = matcher.end()) {
            Kind kind =
                    kindAt(
                            matcher,
                            matcher.end(),
                            Math.min(end, matcher.end() + MAX_CHARACTERS + 1));
            if (kind == null) {
                return null;
            }
            characters += matcher.group().length();
            if (characters > MAX_CHARACTERS) {
                return null;
            }
            String token = matcher.group();
            boolean hasSign = token.charAt(0) == '+' || token.charAt(0) == '-';
            tokens.add(
                    new TimeToken(
                            kind, hasSign ? token.charAt(0) + token.substring(1).strip() : token));
        }
        return tokens;
    }

    private static @Nullable Kind kindAt(Matcher matcher, int at, int end) {
        if (matcher.usePattern(KEYWORD).region(at, end).lookingAt()) {
            return Kind.WORD;
        }
        for (Kind kind : Kind.values()) {
            if (matcher.usePattern(kind.pattern).region(at, end).lookingAt()) {
                return kind;
            }
        }
        return null;
    }

    boolean startsWithDigit() {
        return Character.isDigit(text.charAt(0));
    }
}

package io.coppice.engine.textsearch;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import io.coppice.engine.types.TsQuery;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// The last argument of `ts_headline`, such as `MaxWords=9, StartSel="<em>"`.
record HeadlineOptions(
        int maxWords,
        int minWords,
        int shortWord,
        int maxFragments,
        boolean highlightAll,
        String startSel,
        String stopSel,
        String fragmentDelimiter) {
    private static final int MAX_MARKER_LENGTH = 32_767;
    private static final Set<String> NAMES =
            Set.of(
                    "maxwords",
                    "minwords",
                    "shortword",
                    "maxfragments",
                    "highlightall",
                    "startsel",
                    "stopsel",
                    "fragmentdelimiter");

    HeadlineOptions {
        if (!highlightAll) {
            require(minWords < maxWords, "MinWords must be less than MaxWords");
            require(minWords > 0, "MinWords must be positive");
            require(shortWord >= 0, "ShortWord must be >= 0");
            require(maxFragments >= 0, "MaxFragments must be >= 0");
        }
        require(startSel.length() <= MAX_MARKER_LENGTH, "value for \"StartSel\" is too long");
        require(stopSel.length() <= MAX_MARKER_LENGTH, "value for \"StopSel\" is too long");
        require(
                fragmentDelimiter.length() <= MAX_MARKER_LENGTH,
                "value for \"FragmentDelimiter\" is too long");
    }

    static HeadlineOptions parse(String text) {
        Map<String, String> given = pairs(new ScannedText(text));
        return new HeadlineOptions(
                integer(given.getOrDefault("maxwords", "35")),
                integer(given.getOrDefault("minwords", "15")),
                integer(given.getOrDefault("shortword", "3")),
                integer(given.getOrDefault("maxfragments", "0")),
                given.getOrDefault("highlightall", "").matches("(?i)1|on|t|true|y|yes"),
                given.getOrDefault("startsel", "<b>"),
                given.getOrDefault("stopsel", "</b>"),
                given.getOrDefault("fragmentdelimiter", " ... "));
    }

    private static Map<String, String> pairs(ScannedText in) {
        Map<String, String> pairs = new HashMap<>();
        String unknown = null;
        int at = in.skip(0, HeadlineOptions::separates);
        while (at < in.text().length()) {
            StringBuilder name = new StringBuilder();
            at = in.skip(word(in, at, "\"", '=', name), TsQuery::isSpace);
            if (in.at(at) != '=') {
                throw malformed(in);
            }
            StringBuilder value = new StringBuilder();
            at = in.skip(at + 1, TsQuery::isSpace);
            at += in.text().startsWith("E'", at) ? 1 : 0;
            at = in.skip(word(in, at, "\"'", ',', value), HeadlineOptions::separates);
            String key = name.toString().toLowerCase(Locale.ROOT);
            unknown = unknown != null || NAMES.contains(key) ? unknown : name.toString();
            pairs.put(key, value.toString());
        }
        require(unknown == null, "unrecognized headline parameter: \"" + unknown + "\"");
        return pairs;
    }

    /// Reads a quoted word, or a bare one up to a space or `delimiter`. Returns its end.
    private static int word(
            ScannedText in, int start, String quotes, char delimiter, StringBuilder word) {
        int quote = in.at(start);
        if (quote == 0) {
            throw malformed(in);
        }
        if (!ScannedText.isOneOf(quote, quotes)) {
            int end = in.skip(start + 1, c -> c != delimiter && !TsQuery.isSpace(c));
            word.append(in.text(), start, end);
            return end;
        }
        int at = start + 1;
        while (at < in.text().length()) {
            char c = in.text().charAt(at++);
            if ((c == quote || (c == '\\' && quote == '\'')) && in.at(at) == c) {
                at++;
            } else if (c == quote) {
                return at;
            }
            word.append(c);
        }
        throw malformed(in);
    }

    private static boolean separates(int c) {
        return c == ',' || TsQuery.isSpace(c);
    }

    private static int integer(String text) {
        return ((Long) SqlType.INT4.parse(text, TextContext.UTC)).intValue();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
        }
    }

    private static SqlError malformed(ScannedText in) {
        return SqlError.of(
                SqlState.SYNTAX_ERROR, "invalid parameter list format: \"%s\"", in.text());
    }
}

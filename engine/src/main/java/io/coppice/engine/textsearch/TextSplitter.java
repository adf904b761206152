package io.coppice.engine.textsearch;

import static io.coppice.engine.textsearch.ScannedText.isAlphanumeric;
import static io.coppice.engine.textsearch.ScannedText.isAsciiAlphanumeric;
import static io.coppice.engine.textsearch.ScannedText.isAsciiLetter;
import static io.coppice.engine.textsearch.ScannedText.isDigit;
import static io.coppice.engine.textsearch.ScannedText.isInWord;
import static io.coppice.engine.textsearch.ScannedText.isLetter;
import static io.coppice.engine.textsearch.ScannedText.isLetterOrMark;
import static io.coppice.engine.textsearch.ScannedText.isOneOf;

import io.coppice.engine.textsearch.TextToken.Kind;
import io.coppice.engine.types.TsQuery;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Splits text as PostgreSQL's default parser does. A hyphenated word or a URL is followed by its parts.
///
/// Where several kinds of token could start, the most particular is tried first: an address, then a path or a
/// hyphenated word, then a plain word or number.
final class TextSplitter {
    private final ScannedText in;
    private final MarkupScanner markup;
    private final Consumer<TextToken> out;

    /// No address starts before here. It keeps a long run such as `a_a_a` from being read again for each word.
    private int noAddressBefore;

    private TextSplitter(String text, Consumer<TextToken> out) {
        this.in = new ScannedText(text);
        this.markup = new MarkupScanner(in);
        this.out = out;
    }

    static void split(String text, Consumer<TextToken> out) {
        TextSplitter splitter = new TextSplitter(text, out);
        int at = 0;
        while (at < text.length()) {
            at = splitter.emit(splitter.token(at));
        }
    }

    /// The same, one token at a time.
    static Stream<TextToken> tokens(String text) {
        Queue<TextToken> ready = new ArrayDeque<>();
        TextSplitter splitter = new TextSplitter(text, ready::add);
        int[] at = {0};
        return Stream.generate(
                        () -> {
                            if (ready.isEmpty() && at[0] < text.length()) {
                                at[0] = splitter.emit(splitter.token(at[0]));
                            }
                            return Optional.ofNullable(ready.poll());
                        })
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow);
    }

    /// Returns where the next token starts.
    private int emit(TextToken token) {
        if (token.kind() == Kind.HOST && in.at(token.end()) == '/') {
            int end = in.skip(token.end(), c -> c > ' ' && c < 0x7F && !isOneOf(c, "\"<>\\^`{|}"));
            if (end > token.end() + 1) {
                out.accept(new TextToken(Kind.URL, token.start(), end));
                out.accept(token);
                out.accept(new TextToken(Kind.URL_PATH, token.end(), end));
                return end;
            }
        }
        out.accept(token);
        return token.kind().isHyphenated() ? emitParts(token) : token.end();
    }

    private int emitParts(TextToken whole) {
        int at = whole.start();
        while (at < whole.end()) {
            int end = in.skip(at, ScannedText::isInWord);
            out.accept(word(at, end, Kind.HWORD_ASCIIPART, Kind.HWORD_PART, Kind.HWORD_NUMPART));
            at = end;
            // Even after the last part a hyphen is no minus sign.
            if (in.at(at) == '-' && isInWord(in.at(at + 1))) {
                out.accept(new TextToken(Kind.BLANK, at, ++at));
            }
        }
        return at;
    }

    private TextToken token(int start) {
        int first = in.at(start);
        TextToken token;
        if (first == '<') {
            token = upTo(Kind.TAG, start, markup.tag(start));
        } else if (markup.inScript()) {
            token = null;
        } else if (isAlphanumeric(first)) {
            token = alphanumeric(start);
        } else {
            token =
                    switch (first) {
                        case '-', '+' -> signed(start);
                        case '&' -> upTo(Kind.ENTITY, start, markup.entity(start));
                        case '/', '~', '.' -> upTo(Kind.FILE, start, path(start));
                        default -> null;
                    };
        }
        if (token != null) {
            return token;
        }
        int end =
                in.skip(
                        start + Character.charCount(first),
                        markup.inScript()
                                ? c -> c != '<'
                                : c -> !isAlphanumeric(c) && !isOneOf(c, "<-+&/"));
        return new TextToken(Kind.BLANK, start, end);
    }

    private TextToken alphanumeric(int start) {
        int digits = in.skip(start, ScannedText::isDigit);
        if (digits > start && exponent(digits) > digits) {
            return new TextToken(Kind.SFLOAT, start, exponent(digits));
        }
        TextToken address = address(start);
        if (address != null) {
            return address;
        }
        int end = in.skip(start, ScannedText::isInWord);
        int next = in.at(end);
        TextToken plain =
                end == digits
                        ? number(start, start)
                        : word(start, end, Kind.ASCIIWORD, Kind.WORD, Kind.NUMWORD);
        Kind kind = plain.kind();
        TextToken longer = null;
        if (next == '-' && end > digits) {
            longer = hyphenated(start, end);
        } else if (next == '@' && kind == Kind.NUMWORD) {
            longer = upTo(Kind.EMAIL, start, mailHost(end + 1));
        } else if (next == '/' && kind != Kind.WORD) {
            longer = upTo(Kind.FILE, start, path(end));
        } else if (next == '.' && end > digits && kind != Kind.WORD && isInName(in.at(end + 1))) {
            longer = upTo(Kind.FILE, start, path(end + 1));
        } else if (kind == Kind.ASCIIWORD && in.text().startsWith("://", end)) {
            longer = new TextToken(Kind.PROTOCOL, start, end + 3);
        }
        return longer != null ? longer : plain;
    }

    private TextToken word(int start, int end, Kind ascii, Kind letters, Kind withDigits) {
        Kind kind = ascii;
        for (int at = start; at < end && kind != withDigits; at++) {
            char c = in.text().charAt(at);
            kind = isDigit(c) ? withDigits : c >= 0x80 ? letters : kind;
        }
        return new TextToken(kind, start, end);
    }

    private @Nullable TextToken hyphenated(int start, int firstEnd) {
        int end = firstEnd;
        while (in.at(end) == '-' && isPart(end + 1)) {
            end = in.skip(end + 1, ScannedText::isInWord);
        }
        return end == firstEnd
                ? null
                : word(start, end, Kind.ASCIIHWORD, Kind.HWORD, Kind.NUMHWORD);
    }

    /// Digits alone are no part of a hyphenated word.
    private boolean isPart(int start) {
        int digits = in.skip(start, ScannedText::isDigit);
        return digits > start ? isLetterOrMark(in.at(digits)) : isLetter(in.at(start));
    }

    private @Nullable TextToken signed(int start) {
        if (!isDigit(in.at(start + 1))) {
            return null;
        }
        TextToken number = number(start, start + 1);
        return number.kind() == Kind.VERSION ? new TextToken(Kind.BLANK, start, start + 1) : number;
    }

    private TextToken number(int start, int firstDigit) {
        int end = in.skip(firstDigit, ScannedText::isDigit);
        int points = 0;
        while (in.at(end) == '.' && isDigit(in.at(end + 1))) {
            end = in.skip(end + 1, ScannedText::isDigit);
            points++;
        }
        if (points > 1) {
            return new TextToken(Kind.VERSION, start, end);
        }
        if (exponent(end) > end) {
            return new TextToken(Kind.SFLOAT, start, exponent(end));
        }
        return new TextToken(
                points == 1 ? Kind.FLOAT : firstDigit > start ? Kind.INT : Kind.UINT, start, end);
    }

    /// The end of the exponent at `from`, or `from`.
    private int exponent(int from) {
        if (!isOneOf(in.at(from), "eE")) {
            return from;
        }
        int digits = from + (isOneOf(in.at(from + 1), "+-") ? 2 : 1);
        return isDigit(in.at(digits)) ? in.skip(digits, ScannedText::isDigit) : from;
    }

    private @Nullable TextToken address(int start) {
        if (start < noAddressBefore) {
            return null;
        }
        int end = endOfLabels(start);
        TextToken address = in.at(end) == '@' ? upTo(Kind.EMAIL, start, mailHost(end + 1)) : null;
        if (address == null) {
            address = upTo(Kind.HOST, start, host(start, end));
        }
        if (address == null) {
            noAddressBefore = end;
        }
        return address;
    }

    private int mailHost(int start) {
        int digits = in.skip(start, ScannedText::isDigit);
        return digits > start && exponent(digits) > digits ? -1 : host(start, endOfLabels(start));
    }

    /// Labels are ASCII letters and digits, with one dot, hyphen or underscore between them.
    private int endOfLabels(int start) {
        int end = in.skip(start, ScannedText::isAsciiAlphanumeric);
        while (end > start && isOneOf(in.at(end), ".-_") && isAsciiAlphanumeric(in.at(end + 1))) {
            end = in.skip(end + 1, ScannedText::isAsciiAlphanumeric);
        }
        return end;
    }

    /// A host ends with the last label that follows a dot and is two or more letters, and then its port.
    private int host(int start, int endOfLabels) {
        for (int dot = endOfLabels - 1; dot > start; dot--) {
            if (in.at(dot) == '.') {
                int end = in.skip(dot + 1, ScannedText::isAsciiLetter);
                if (end > dot + 2 && !isDigit(in.at(end))) {
                    return in.at(end) == ':' && isDigit(in.at(end + 1))
                            ? in.skip(end + 1, ScannedText::isDigit)
                            : end;
                }
            }
        }
        return -1;
    }

    /// The end of the longest path from here, or -1. A path ends with a name or `..`.
    private int path(int start) {
        int end = -1;
        int at = start;
        boolean afterSlash = false;
        while (true) {
            if (in.text().startsWith("..", at)) {
                at += 2;
                if (in.at(at) == 0 || in.at(at) == '/' || TsQuery.isSpace(in.at(at))) {
                    end = at;
                }
            } else {
                boolean hidden = in.at(at) == '.';
                at += hidden || in.at(at) == '~' ? 1 : 0;
                if (isInName(in.at(at)) && (afterSlash || !hidden)) {
                    at = endOfFileName(at);
                    end = at;
                } else if (afterSlash && in.at(at - 1) == '/') {
                    return end;
                }
            }
            if (in.at(at) != '/') {
                return end;
            }
            at++;
            afterSlash = true;
        }
    }

    private int endOfFileName(int start) {
        int end = start;
        while (isInName(in.at(end))
                || in.at(end) == '-'
                || (in.at(end) == '.' && isInName(in.at(end + 1)))) {
            end++;
        }
        return end;
    }

    private static boolean isInName(int c) {
        return isAsciiLetter(c) || isDigit(c) || c == '_';
    }

    private static @Nullable TextToken upTo(Kind kind, int start, int end) {
        return end < 0 ? null : new TextToken(kind, start, end);
    }
}

package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.regex.Regex;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The regular-expression operators and functions, and SIMILAR TO.
public final class RegexFunctions {
    private record Source(String pattern, String flags) {}

    private RegexFunctions() {}

    @SqlFunction("~(text, text) bool")
    @SqlFunction("~(bpchar, text) bool")
    public static boolean matches(CallSite site, String text, String pattern) {
        return like(site, text, pattern, "");
    }

    @SqlFunction("!~(text, text) bool")
    @SqlFunction("!~(bpchar, text) bool")
    public static boolean differs(CallSite site, String text, String pattern) {
        return !like(site, text, pattern, "");
    }

    @SqlFunction("~*(text, text) bool")
    @SqlFunction("~*(bpchar, text) bool")
    public static boolean matchesInAnyCase(CallSite site, String text, String pattern) {
        return like(site, text, pattern, "i");
    }

    @SqlFunction("!~*(text, text) bool")
    @SqlFunction("!~*(bpchar, text) bool")
    public static boolean differsInAnyCase(CallSite site, String text, String pattern) {
        return !like(site, text, pattern, "i");
    }

    @SqlFunction("regexp_like(string text, pattern text, flags text = ) bool")
    public static boolean like(CallSite site, String text, String pattern, String flags) {
        return single(site, "regexp_like", pattern, flags).isFoundIn(text);
    }

    @SqlFunction("substring(text, text) text")
    public static @Nullable String substring(CallSite site, String text, String pattern) {
        return nth(regex(site, pattern, ""), text, 1, 1)
                .map(match -> match.group(Math.min(1, match.groupCount())))
                .orElse(null);
    }

    @SqlFunction(
            "regexp_substr(string text, pattern text, start int4 = 1, n int4 = 1, flags text = , subexpr int4 = 0) text")
    public static @Nullable String substring(
            CallSite site,
            String text,
            String pattern,
            long start,
            long n,
            String flags,
            long group) {
        checkAtLeast(0, "subexpr", group);
        return nth(single(site, "regexp_substr", pattern, flags), text, start, n)
                .map(match -> match.group(subexpression(match, group)))
                .orElse(null);
    }

    @SqlFunction(
            "regexp_instr(string text, pattern text, start int4 = 1, n int4 = 1, endoption int4 = 0, flags text = , subexpr int4 = 0) int4")
    public static long position(
            CallSite site,
            String text,
            String pattern,
            long start,
            long n,
            long atEnd,
            String flags,
            long group) {
        checkAtLeast(0, "subexpr", group);
        if (atEnd != 0 && atEnd != 1) {
            throw Errors.invalidArgument("invalid value for parameter \"endoption\": %d", atEnd);
        }
        return nth(single(site, "regexp_instr", pattern, flags), text, start, n)
                .filter(match -> match.group(subexpression(match, group)) != null)
                .map(
                        match ->
                                atEnd == 0
                                        ? match.start(subexpression(match, group))
                                        : match.end(subexpression(match, group)))
                .map(index -> text.codePointCount(0, index) + 1)
                .orElse(0);
    }

    @SqlFunction("regexp_count(string text, pattern text, start int4 = 1, flags text = ) int4")
    public static long count(CallSite site, String text, String pattern, long start, String flags) {
        return single(site, "regexp_count", pattern, flags)
                .matches(text, index(text, start))
                .count();
    }

    @SqlFunction("regexp_match(string text, pattern text, flags text = ) text[]")
    public static @Nullable SqlArray match(
            CallSite site, String text, String pattern, String flags) {
        return nth(single(site, "regexp_match", pattern, flags), text, 1, 1)
                .map(RegexFunctions::groups)
                .orElse(null);
    }

    @SqlFunction("regexp_matches(string text, pattern text, flags text = ) setof text[]")
    public static Iterator<SqlArray> allMatches(
            CallSite site, String text, String pattern, String flags) {
        Regex regex = regex(site, pattern, flags);
        return regex.matches(text, 0)
                .limit(regex.isGlobal() ? Long.MAX_VALUE : 1)
                .map(RegexFunctions::groups)
                .iterator();
    }

    @SqlFunction("regexp_replace(string text, pattern text, replacement text, flags text = ) text")
    public static String replace(
            CallSite site, String text, String pattern, String replacement, String flags) {
        return replace(site, text, pattern, replacement, 1, flags.contains("g") ? 0 : 1, flags);
    }

    @SqlFunction(
            "regexp_replace(string text, pattern text, replacement text, start int4, n int4 = 1, flags text = ) text")
    public static String replace(
            CallSite site,
            String text,
            String pattern,
            String replacement,
            long start,
            long n,
            String flags) {
        checkAtLeast(0, "n", n);
        Regex regex = regex(site, pattern, flags);
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Regex.Match match :
                n == 0
                        ? regex.matches(text, index(text, start)).toList()
                        : nth(regex, text, start, n).map(List::of).orElse(List.of())) {
            expand(replacement, match, out.append(text, copied, match.start(0)));
            Errors.checkedSize(out.length());
            copied = match.end(0);
        }
        return out.append(text, copied, text.length()).toString();
    }

    @SqlFunction("regexp_split_to_array(string text, pattern text, flags text = ) text[]")
    public static SqlArray split(CallSite site, String text, String pattern, String flags) {
        List<Bytes> parts = new ArrayList<>();
        int from = 0;
        for (Regex.Match match :
                single(site, "regexp_split_to_array", pattern, flags).matches(text, 0).toList()) {
            // An empty match at either end of the text, or right after another match, splits
            // nothing.
            if (match.start(0) < text.length() && match.end(0) > from) {
                parts.add(Bytes.of(text.substring(from, match.start(0))));
                from = match.end(0);
            }
        }
        parts.add(Bytes.of(text.substring(from)));
        return SqlArray.of(SqlType.TEXT, parts);
    }

    @SqlFunction("regexp_split_to_table(string text, pattern text, flags text = ) setof text")
    public static Iterator<@Nullable Object> splitToRows(
            CallSite site, String text, String pattern, String flags) {
        return split(site, text, pattern, flags).elements().iterator();
    }

    @SqlFunction("substring(text, text, text) text")
    public static @Nullable String similarSubstring(
            CallSite site, String text, String pattern, String escape) {
        return substring(site, text, fromSimilar(pattern, escape));
    }

    /// Rewrites a SIMILAR TO pattern as a regular expression. Escaped double quotes mark its one group.
    @SqlFunction("similar_to_escape(text, text = \\) text")
    public static String fromSimilar(String pattern, String escape) {
        int escapeCharacter = LikeOperators.escapeCharacter(escape);
        StringBuilder out = new StringBuilder("^(?:");
        boolean escaped = false;
        boolean inBrackets = false;
        int quotes = 0;
        for (int c : pattern.codePoints().toArray()) {
            boolean escapes = !escaped && c == escapeCharacter;
            if (escaped && c == '"' && !inBrackets) {
                if (++quotes > 2) {
                    throw SqlError.of(
                            SqlState.INVALID_REGULAR_EXPRESSION,
                            "SQL regular expression may not contain more than two escape-double-quote separators");
                }
                // What comes before the group takes as little as it can.
                out.append(quotes == 1 ? "){1,1}?(" : "){1,1}(?:");
            } else if (escaped) {
                out.append('\\').appendCodePoint(c);
            } else if (!escapes) {
                out.append(inBrackets && c != '\\' ? Character.toString(c) : similarSymbol(c));
                inBrackets = c == '[' || (inBrackets && c != ']');
            }
            escaped = escapes;
        }
        return out.append(")$").toString();
    }

    private static String similarSymbol(int c) {
        return switch (c) {
            case '%' -> ".*";
            case '_' -> ".";
            case '(' -> "(?:";
            case '\\', '.', '^', '$' -> "\\" + (char) c;
            default -> Character.toString(c);
        };
    }

    private static void expand(String replacement, Regex.Match match, StringBuilder out) {
        for (int i = 0; i < replacement.length(); i++) {
            int reference =
                    replacement.charAt(i) == '\\' && i + 1 < replacement.length()
                            ? "&123456789\\".indexOf(replacement.charAt(i + 1))
                            : -1;
            if (reference < 0) {
                out.append(replacement.charAt(i));
            } else {
                out.append(
                        replacement.charAt(++i) == '\\'
                                ? "\\"
                                : Objects.requireNonNullElse(match.group(reference), ""));
            }
        }
    }

    private static SqlArray groups(Regex.Match match) {
        List<@Nullable Object> groups = new ArrayList<>();
        for (int number = Math.min(1, match.groupCount()); number <= match.groupCount(); number++) {
            String group = match.group(number);
            groups.add(group == null ? null : Bytes.of(group));
        }
        return SqlArray.of(SqlType.TEXT, groups);
    }

    /// An expression without groups counts as its own first one.
    private static int subexpression(Regex.Match match, long number) {
        return number == 1 && match.groupCount() == 0 ? 0 : (int) number;
    }

    private static Optional<Regex.Match> nth(Regex regex, String text, long start, long n) {
        checkAtLeast(1, "n", n);
        return Optional.ofNullable(regex.nth(text, index(text, start), n));
    }

    private static int index(String text, long start) {
        checkAtLeast(1, "start", start);
        if (start == 1) {
            return 0;
        }
        return start - 1 > text.codePointCount(0, text.length())
                ? text.length() + 1
                : text.offsetByCodePoints(0, (int) start - 1);
    }

    private static void checkAtLeast(int least, String parameter, long value) {
        if (value < least) {
            throw Errors.invalidArgument(
                    "invalid value for parameter \"%s\": %d", parameter, value);
        }
    }

    private static Regex single(CallSite site, String function, String pattern, String flags) {
        Regex regex = regex(site, pattern, flags);
        if (regex.isGlobal()) {
            throw Errors.invalidArgument("%s() does not support the \"global\" option", function);
        }
        return regex;
    }

    private static Regex regex(CallSite site, String pattern, String flags) {
        return site.memo(
                new Source(pattern, flags), source -> new Regex(source.pattern(), source.flags()));
    }
}

package io.coppice.engine.function.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One of PostgreSQL's regular expressions, run by RE2/J in time linear in the text. That rules out
/// back references and lookaround, which are refused.
///
/// @param global whether the flags ask for every match
/// @param required text that every match contains
record Regex(Pattern pattern, boolean global, String required) {
    /// Where a match and its groups lie, in UTF-16 units; -1 for a group that took no part.
    record Match(String text, int[] starts, int[] ends) {
        int groupCount() {
            return starts.length - 1;
        }

        @Nullable String group(int number) {
            return number > groupCount() || starts[number] < 0
                    ? null
                    : text.substring(starts[number], ends[number]);
        }
    }

    static Regex compile(String source, String flags) {
        int options = Pattern.DOTALL;
        for (int i = 0; i < flags.length(); i++) {
            char flag = flags.charAt(i);
            options =
                    switch (flag) {
                        case 'g' -> options;
                        case 'i' -> options | Pattern.CASE_INSENSITIVE;
                        case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
                        case 'n', 'm' -> (options | Pattern.MULTILINE) & ~Pattern.DOTALL;
                        case 's' -> (options | Pattern.DOTALL) & ~Pattern.MULTILINE;
                        case 'p' -> options & ~(Pattern.DOTALL | Pattern.MULTILINE);
                        case 'w' -> options | Pattern.DOTALL | Pattern.MULTILINE;
                        case 'b', 'e', 'q', 't', 'x' ->
                                throw SqlError.unsupported(
                                        "regular expression option \"%s\"", flag);
                        default ->
                                throw Errors.invalidArgument(
                                        "invalid regular expression option: \"%s\"", flag);
                    };
        }
        // POSIX takes the longest match, unless the expression asks for short ones.
        boolean reluctant =
                Stream.of("*?", "+?", "??", "}?")
                        .anyMatch(source.replaceAll("\\\\.", "x")::contains);
        try {
            return new Regex(
                    Pattern.compile(
                            translate(source), options | (reluctant ? 0 : Pattern.LONGEST_MATCH)),
                    flags.contains("g"),
                    (options & Pattern.CASE_INSENSITIVE) == 0 ? RequiredText.of(source) : "");
        } catch (PatternSyntaxException e) {
            throw SqlError.of(
                    SqlState.INVALID_REGULAR_EXPRESSION,
                    "invalid regular expression: %s",
                    e.getDescription());
        }
    }

    boolean isFoundIn(String text) {
        return text.contains(required) && pattern.matcher(text).find();
    }

    /// The matches from an index on, found as they are asked for.
    Stream<Match> matches(String text, int from) {
        if (!text.contains(required)) {
            return Stream.empty();
        }
        Matcher matcher = pattern.matcher(text);
        IntFunction<@Nullable Match> search =
                index ->
                        index > text.length() || !matcher.find(index)
                                ? null
                                : new Match(
                                        text,
                                        IntStream.rangeClosed(0, matcher.groupCount())
                                                .map(matcher::start)
                                                .toArray(),
                                        IntStream.rangeClosed(0, matcher.groupCount())
                                                .map(matcher::end)
                                                .toArray());
        return Stream.iterate(
                        Optional.ofNullable(search.apply(from)),
                        Optional::isPresent,
                        last -> last.map(match -> search.apply(after(match))))
                .map(Optional::orElseThrow);
    }

    /// Where the next search starts: an empty match is stepped over.
    private static int after(Match match) {
        int end = match.ends()[0];
        return end > match.starts()[0]
                ? end
                : end
                        + (end < match.text().length()
                                ? Character.charCount(match.text().codePointAt(end))
                                : 1);
    }

    private static String translate(String source) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < source.length(); i++) {
            if (source.startsWith("(?=", i)
                    || source.startsWith("(?!", i)
                    || source.startsWith("(?<", i)) {
                throw SqlError.unsupported("lookaround in a regular expression");
            }
            if (source.charAt(i) != '\\' || i + 1 == source.length()) {
                out.append(source.charAt(i));
            } else if (source.charAt(++i) == 'u' && i + 4 < source.length()) {
                out.append("\\x{").append(source, i + 1, i + 5).append('}');
                i += 4;
            } else {
                out.append(escape(source.charAt(i)));
            }
        }
        return out.toString();
    }

    private static String escape(char letter) {
        return switch (letter) {
            case 'y', 'm', 'M' -> "\\b";
            case 'Y' -> "\\B";
            case 'Z' -> "\\z";
            case 'b' -> "\\x08";
            case 'B' -> "\\\\";
            case 'e' -> "\\x1B";
            case '1', '2', '3', '4', '5', '6', '7', '8', '9' ->
                    throw SqlError.unsupported("a back reference in a regular expression");
            default -> (letter < 0x80 ? "\\" : "") + letter;
        };
    }
}

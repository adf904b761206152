package io.coppice.engine.function.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One of PostgreSQL's regular expressions. RE2/J runs it in time linear in the text, unless it has a
/// back reference or lookaround: those take a [BacktrackingSearch].
///
/// @param global whether the flags ask for every match
record Regex(Search search, boolean global) {
    /// Where a match and its groups lie, in UTF-16 units; -1 for a group that took no part.
    record Match(String text, int[] starts, int[] ends) {
        static Match of(String text, int groups, IntUnaryOperator start, IntUnaryOperator end) {
            return new Match(
                    text,
                    IntStream.rangeClosed(0, groups).map(start).toArray(),
                    IntStream.rangeClosed(0, groups).map(end).toArray());
        }

        int groupCount() {
            return starts.length - 1;
        }

        @Nullable String group(int number) {
            return number > groupCount() || starts[number] < 0
                    ? null
                    : text.substring(starts[number], ends[number]);
        }
    }

    interface Search {
        boolean isFoundIn(String text);

        /// Gives the first match from an index on.
        IntFunction<@Nullable Match> over(String text);
    }

    private record LinearSearch(Pattern pattern) implements Search {
        @Override
        public boolean isFoundIn(String text) {
            return pattern.matcher(text).find();
        }

        @Override
        public IntFunction<@Nullable Match> over(String text) {
            Matcher matcher = pattern.matcher(text);
            return from ->
                    matcher.find(from)
                            ? Match.of(text, matcher.groupCount(), matcher::start, matcher::end)
                            : null;
        }
    }

    static Regex compile(String source, String flags) {
        RegexSource read = new RegexSource(source, flags);
        try {
            return new Regex(
                    read.backtracks()
                            ? new BacktrackingSearch(read)
                            : new LinearSearch(
                                    Pattern.compile(
                                            read.translated(),
                                            read.prefersLongest() ? Pattern.LONGEST_MATCH : 0)),
                    flags.contains("g"));
        } catch (PatternSyntaxException e) {
            throw RegexSource.invalid(e.getDescription());
        }
    }

    boolean isFoundIn(String text) {
        return search.isFoundIn(text);
    }

    /// The matches from an index on, found as they are asked for.
    Stream<Match> matches(String text, int from) {
        IntFunction<@Nullable Match> finder = search.over(text);
        IntFunction<@Nullable Match> next =
                index -> index > text.length() ? null : finder.apply(index);
        return Stream.iterate(
                        Optional.ofNullable(next.apply(from)),
                        Optional::isPresent,
                        last -> last.map(match -> next.apply(after(match))))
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
}

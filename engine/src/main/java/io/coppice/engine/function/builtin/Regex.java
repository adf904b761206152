package io.coppice.engine.function.builtin;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One of PostgreSQL's regular expressions. It runs in time linear in the text, unless it has a back
/// reference or lookaround: those take a [BacktrackingSearch].
///
/// @param global whether the flags ask for every match
record Regex(Search search, boolean global) {
    /// Where a match and its groups lie, in UTF-16 units; -1 for a group that took no part.
    record Match(String text, int[] starts, int[] ends) {
        static Match of(String text, int groups, IntUnaryOperator start, IntUnaryOperator end) {
            Match match = new Match(text, new int[groups + 1], new int[groups + 1]);
            Arrays.setAll(match.starts, start);
            Arrays.setAll(match.ends, end);
            return match;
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

    static Regex compile(String source, String flags) {
        RegexSource read = new RegexSource(source, flags);
        return new Regex(
                read.backtracks() ? new BacktrackingSearch(read) : QuickSearch.of(read),
                flags.contains("g"));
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

    /// The `n`th of the [#matches], counting from one.
    @Nullable Match nth(String text, int from, long n) {
        IntFunction<@Nullable Match> finder = search.over(text);
        Match match = from > text.length() ? null : finder.apply(from);
        for (long passed = 1; passed < n && match != null; passed++) {
            match = after(match) > text.length() ? null : finder.apply(after(match));
        }
        return match;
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

package io.coppice.engine.function.builtin;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/// Runs a regular expression with the JDK's engine, whose time can grow without bound and so is rationed.
final class BacktrackingSearch implements Regex.Search {
    private static final long BASE_READS = 10_000_000;
    private static final long READS_PER_CHARACTER = 100;

    private final Pattern pattern;

    /// The JDK takes the first branch that matches, and POSIX the longest.
    private final boolean triesLonger;

    BacktrackingSearch(RegexSource source) {
        try {
            pattern =
                    Pattern.compile(source.translated(), Pattern.UNIX_LINES | Pattern.UNICODE_CASE);
        } catch (PatternSyntaxException e) {
            throw RegexSource.invalid(e.getDescription());
        }
        triesLonger = source.prefersLongest() && source.translated().contains("|");
    }

    @Override
    public boolean isFoundIn(String text) {
        return pattern.matcher(rationed(text)).find();
    }

    @Override
    public IntFunction<Regex.@Nullable Match> over(String text) {
        Matcher matcher =
                pattern.matcher(rationed(text))
                        .useTransparentBounds(true)
                        .useAnchoringBounds(false);
        return from -> matcher.find(from) ? longest(matcher, text) : null;
    }

    private Regex.Match longest(Matcher matcher, String text) {
        Regex.Match first = found(matcher, text);
        int start = matcher.start();
        for (int end = triesLonger ? reach(matcher, start, first.ends()[0], text.length()) : 0;
                end > first.ends()[0];
                end--) {
            if (matcher.region(start, end).matches()) {
                return found(matcher, text);
            }
        }
        return first;
    }

    /// A place that no match from `start` ends after. Trying every end of a long text would be quadratic.
    @SuppressWarnings("JdkObsolete") // Only hitEnd tells whether more text could change a failure.
    private static int reach(Matcher matcher, int start, int known, int length) {
        int end = known;
        do {
            end = (int) Math.min(length, end + (end - start) + 1L);
        } while (end < length && (matcher.region(start, end).matches() || matcher.hitEnd()));
        return end;
    }

    private static Regex.Match found(Matcher matcher, String text) {
        return Regex.Match.of(text, matcher.groupCount(), matcher::start, matcher::end);
    }

    private static ReadLimitedText rationed(String text) {
        return new ReadLimitedText(
                text,
                BASE_READS + READS_PER_CHARACTER * text.length(),
                () ->
                        SqlError.of(
                                        SqlState.PROGRAM_LIMIT_EXCEEDED,
                                        "regular expression takes too much work")
                                .detail(
                                        "With back references or lookaround, it may read %d characters and %d more for each one of the text.",
                                        BASE_READS, READS_PER_CHARACTER));
    }
}

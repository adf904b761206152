package io.coppice.engine.function.builtin;

import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/// Tries a simple expression on plain text with the JDK's engine, which is several times faster than
/// [LinearSearch]. That takes over when the JDK backtracks much, or may have missed a longer match.
record QuickSearch(Pattern pattern, boolean firstIsBest, LinearSearch thorough)
        implements Regex.Search {
    private static final long BASE_READS = 256;
    private static final long READS_PER_CHARACTER = 24;

    private static final class TooMuchWork extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooMuchWork() {
            super(null, null, false, false);
        }
    }

    static Regex.Search of(RegexSource source) {
        LinearSearch thorough = new LinearSearch(source);
        try {
            return source.isSimple()
                    ? new QuickSearch(
                            Pattern.compile(
                                    source.translated(), Pattern.UNIX_LINES | Pattern.UNICODE_CASE),
                            source.firstMatchIsBest(),
                            thorough)
                    : thorough;
        } catch (PatternSyntaxException _) {
            return thorough;
        }
    }

    @Override
    public boolean isFoundIn(String text) {
        try {
            return isPlain(text) ? matcher(text).find() : thorough.isFoundIn(text);
        } catch (TooMuchWork _) {
            return thorough.isFoundIn(text);
        }
    }

    @Override
    public IntFunction<Regex.@Nullable Match> over(String text) {
        if (!isPlain(text)) {
            return thorough.over(text);
        }
        Matcher matcher = matcher(text);
        return from -> {
            try {
                if (!matcher.find(from)) {
                    return null;
                }
                return firstIsBest || matcher.end() == text.length()
                        ? Regex.Match.of(text, matcher.groupCount(), matcher::start, matcher::end)
                        : thorough.over(text).apply(matcher.start());
            } catch (TooMuchWork _) {
                return thorough.over(text).apply(from);
            }
        };
    }

    private Matcher matcher(String text) {
        return pattern.matcher(
                new ReadLimitedText(
                        text, BASE_READS + READS_PER_CHARACTER * text.length(), TooMuchWork::new));
    }

    /// The engines differ on which other characters are letters or spaces.
    private static boolean isPlain(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > '~' || text.charAt(i) == '\u000B') {
                return false;
            }
        }
        return true;
    }
}

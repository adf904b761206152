package io.coppice.engine.function.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Runs a regular expression with RE2/J, in time linear in the text.
final class LinearSearch implements Regex.Search {
    private final Pattern pattern;

    LinearSearch(RegexSource source) {
        try {
            pattern =
                    Pattern.compile(
                            source.translated(),
                            source.prefersLongest() ? Pattern.LONGEST_MATCH : 0);
        } catch (PatternSyntaxException e) {
            throw RegexSource.invalid(e.getDescription());
        }
    }

    @Override
    public boolean isFoundIn(String text) {
        return pattern.matcher(text).find();
    }

    @Override
    public IntFunction<Regex.@Nullable Match> over(String text) {
        Matcher matcher = pattern.matcher(text);
        return from ->
                matcher.find(from)
                        ? Regex.Match.of(text, matcher.groupCount(), matcher::start, matcher::end)
                        : null;
    }
}

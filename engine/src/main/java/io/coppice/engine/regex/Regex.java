package io.coppice.engine.regex;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A compiled regular expression, for one thread. Without back references, finding a match takes time
/// linear in the text.
public final class Regex {
    /// Where a match and its groups lie, in UTF-16 units; -1 for a group that took no part.
    public static final class Match {
        private final String text;
        private final int[] bounds;

        private Match(String text, int groups) {
            this.text = text;
            bounds = new int[2 * (groups + 1)];
            Arrays.fill(bounds, -1);
        }

        public int groupCount() {
            return bounds.length / 2 - 1;
        }

        public int start(int group) {
            return bounds[2 * group];
        }

        public int end(int group) {
            return bounds[2 * group + 1];
        }

        public @Nullable String group(int number) {
            return number > groupCount() || start(number) < 0
                    ? null
                    : text.substring(start(number), end(number));
        }

        void setGroup(int group, int start, int end) {
            bounds[2 * group] = start;
            bounds[2 * group + 1] = end;
        }

        int[] saveBounds() {
            return bounds.clone();
        }

        void restoreBounds(int[] saved) {
            System.arraycopy(saved, 0, bounds, 0, bounds.length);
        }

        /// Where the next search starts: an empty match is stepped over.
        private int resumesAt() {
            if (end(0) > start(0)) {
                return end(0);
            }
            return end(0) < text.length() ? text.offsetByCodePoints(end(0), 1) : end(0) + 1;
        }
    }

    private record Look(Dfa automaton, boolean ahead) {}

    /// Put before an expression, it asks for the case and classes of the collation "C".
    public static final String ASCII_ONLY = "***C";

    private final boolean global;
    private final int groups;
    private final RegexTree tree;
    private final boolean anchored;
    private final boolean anchoredAtEnd;

    /// What a text must contain, which is far quicker to look for than a match.
    private final String required;

    private final Dissection.Part whole;
    private final List<Look> lookarounds;
    private final Dfa anywhere;
    private final BitSet onlyFirst = BitSet.valueOf(new long[] {1});
    private @Nullable Dfa starts;

    public Regex(String source, String flags) {
        RegexOptions options = new RegexOptions();
        for (int flag : flags.codePoints().toArray()) {
            if (flag != 'g' && !options.set(flag)) {
                throw SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE,
                        "invalid regular expression option: \"%c\"",
                        flag);
            }
        }
        global = flags.contains("g");
        RegexParser parser = new RegexParser(source, options);
        tree = parser.parse();
        groups = parser.groups();
        anchored = tree.isAnchored();
        anchoredAtEnd = tree.isAnchoredAtEnd();
        required = anchored || options.ignoresCase ? "" : RequiredText.of(tree).longest();
        whole = new Dissection.Part(tree, options.ignoresCase);
        anywhere = new Dfa(tree, false, !anchored);
        // Reading backwards finds every position at which something lies ahead.
        lookarounds =
                Lists.map(
                        parser.lookarounds(),
                        look -> new Look(new Dfa(look.body(), look.ahead(), true), look.ahead()));
    }

    /// Whether the flags ask for every match.
    public boolean isGlobal() {
        return global;
    }

    /// What every text with a match contains, perhaps nothing.
    public String requiredText() {
        return required;
    }

    public boolean isFoundIn(String text) {
        if (!text.contains(required)) {
            return false;
        }
        return whole.mayFail()
                ? nth(text, 0, 1) != null
                : anywhere.end(prepare(text), 0, text.length(), true) >= 0;
    }

    /// The matches from an index on, found as they are asked for.
    public Stream<Match> matches(String text, int from) {
        SearchedText subject = prepare(text);
        BitSet candidates = startsIn(subject);
        return Stream.iterate(
                        Optional.ofNullable(find(subject, candidates, from)),
                        Optional::isPresent,
                        last -> last.map(match -> find(subject, candidates, match.resumesAt())))
                .map(Optional::orElseThrow);
    }

    /// The `n`th of the [#matches], counting from one.
    public @Nullable Match nth(String text, int from, long n) {
        SearchedText subject = prepare(text);
        BitSet candidates = startsIn(subject);
        Match match = find(subject, candidates, from);
        for (long passed = 1; passed < n && match != null; passed++) {
            match = find(subject, candidates, match.resumesAt());
        }
        return match;
    }

    private SearchedText prepare(String text) {
        SearchedText subject = new SearchedText(text);
        for (Look look : lookarounds) {
            subject.addLookaround(subject.positions(look.automaton(), look.ahead()));
        }
        return subject;
    }

    private BitSet startsIn(SearchedText subject) {
        if (anchored) {
            return onlyFirst;
        }
        if (!subject.text().contains(required)) {
            return new BitSet();
        }
        if (starts == null) {
            starts = new Dfa(tree, true, true);
        }
        return subject.positions(starts, true);
    }

    private @Nullable Match find(SearchedText subject, BitSet candidates, int from) {
        Match match = new Match(subject.text(), groups);
        for (int start = candidates.nextSetBit(from);
                start >= 0;
                start = candidates.nextSetBit(start + 1)) {
            if (!whole.mayFail()) {
                if (anchoredAtEnd && whole.guess(subject, start, subject.text().length(), match)) {
                    match.setGroup(0, start, subject.text().length());
                    return match;
                }
                int best = whole.bestLength(subject, start, subject.text().length());
                if (best >= 0 && whole.divide(subject, start, start + best, match)) {
                    match.setGroup(0, start, start + best);
                    return match;
                }
                continue;
            }
            BitSet lengths = whole.lengths(subject, start, subject.text().length());
            for (int length = whole.takeBest(lengths);
                    length >= 0;
                    length = whole.takeBest(lengths)) {
                if (whole.divide(subject, start, start + length, match)) {
                    match.setGroup(0, start, start + length);
                    return match;
                }
            }
        }
        return null;
    }

    static SqlError invalid(String reason) {
        return SqlError.of(
                SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s", reason);
    }

    static SqlError tooComplex() {
        return invalid("regular expression is too complex");
    }
}

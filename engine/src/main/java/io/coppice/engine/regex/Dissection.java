package io.coppice.engine.regex;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.regex.RegexTree.Alternation;
import io.coppice.engine.regex.RegexTree.BackReference;
import io.coppice.engine.regex.RegexTree.Capture;
import io.coppice.engine.regex.RegexTree.Concatenation;
import io.coppice.engine.regex.RegexTree.Constraint;
import io.coppice.engine.regex.RegexTree.Greed;
import io.coppice.engine.regex.RegexTree.Lookaround;
import io.coppice.engine.regex.RegexTree.OneOf;
import io.coppice.engine.regex.RegexTree.Repetition;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Shares out a stretch of text, which an expression is known to match, among its groups. Earlier
/// parts choose first. Only a back reference or a count can make a choice turn out wrong.
sealed interface Dissection {
    /// Notes the groups in `match`, and returns whether the back references agree with them.
    boolean divide(SearchedText subject, int start, int end, Regex.Match match);

    /// As [#divide], for a stretch that is not known to match, and without back references. Each part takes what it
    /// likes best, unaware of the rest; if the stretch comes out even, no better choice was there. Otherwise nothing is noted.
    default boolean guess(Part whole, SearchedText subject, int start, int end, Regex.Match match) {
        return whole.automaton().end(subject, start, end, false) == end - start
                && divide(subject, start, end, match);
    }

    /// A part of an expression, with automata that are built when they are first needed.
    final class Part {
        private final RegexTree tree;
        private final boolean ignoresCase;
        private final boolean shortest;
        private final boolean mayFail;
        private @Nullable Dissection inside;
        private @Nullable Dfa forward;
        private @Nullable Dfa backward;

        Part(RegexTree tree, boolean ignoresCase) {
            this.tree = tree;
            this.ignoresCase = ignoresCase;
            shortest = tree.greed() == Greed.SHORTEST;
            mayFail = tree.hasBackReference();
        }

        boolean mayFail() {
            return mayFail;
        }

        /// The lengths that it can take from `start` on, up to `end`.
        BitSet lengths(SearchedText subject, int start, int end) {
            return automaton().ends(subject, start, end, false);
        }

        /// The one of its [#lengths] that it likes best, or -1.
        int bestLength(SearchedText subject, int start, int end) {
            return automaton().end(subject, start, end, shortest);
        }

        private Dfa automaton() {
            if (forward == null) {
                forward = new Dfa(tree, false, false);
            }
            return forward;
        }

        private Dissection inside() {
            if (inside == null) {
                inside = of(tree, ignoresCase);
            }
            return inside;
        }

        /// The lengths that it can take if it is to stop at `end`.
        BitSet lengthsBefore(SearchedText subject, int start, int end) {
            if (backward == null) {
                backward = new Dfa(tree, true, false);
            }
            return backward.ends(subject, end, start, false);
        }

        /// Removes and returns the length that it likes best, or a negative number if none is left.
        int takeBest(BitSet lengths) {
            int best = shortest ? lengths.nextSetBit(0) : lengths.length() - 1;
            if (best >= 0) {
                lengths.clear(best);
            }
            return best;
        }

        /// See [Dissection#guess].
        boolean guess(SearchedText subject, int start, int end, Regex.Match match) {
            return inside().guess(this, subject, start, end, match);
        }

        boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            int[] before = mayFail ? match.saveBounds() : null;
            if (inside().divide(subject, start, end, match)) {
                return true;
            }
            if (before != null) {
                match.restoreBounds(before);
            }
            subject.chargeFailure(end - start);
            return false;
        }
    }

    private static Dissection of(RegexTree tree, boolean ignoresCase) {
        Function<RegexTree, Part> part = inner -> new Part(inner, ignoresCase);
        if (!tree.hasGroup()) {
            return new Whole();
        }
        return switch (tree) {
            case Capture(int group, RegexTree body) -> new Group(group, part.apply(body));
            case BackReference reference -> new Again(reference.group(), 1, 1, ignoresCase);
            case Repetition(BackReference reference, int min, int max, _) ->
                    new Again(reference.group(), min, max, ignoresCase);
            case Alternation(var branches) -> new FirstBranch(Lists.map(branches, part));
            case Concatenation(var items) when items.size() == 1 ->
                    of(items.getFirst(), ignoresCase);
            case Concatenation(var items) -> {
                int head = Math.max(1, plainPrefix(items));
                yield new Split(
                        part.apply(new Concatenation(items.subList(0, head))),
                        part.apply(new Concatenation(items.subList(head, items.size()))));
            }
            case Repetition(RegexTree body, int min, int max, _)
                    when min > 0 && !body.hasBackReference() -> {
                // Only the last round captures, and those before it choose as one.
                int fewer = max == RegexTree.UNBOUNDED ? max : max - 1;
                Part earlier = part.apply(new Repetition(body, min - 1, fewer, tree.greed()));
                earlier.inside = new Whole();
                yield new Split(earlier, part.apply(body));
            }
            case Repetition(RegexTree body, int min, int max, _) ->
                    new Rounds(
                            part.apply(body),
                            part.apply(new Repetition(body, 0, RegexTree.UNBOUNDED, Greed.NONE)),
                            min,
                            max);
            case OneOf _, Constraint _, Lookaround _ -> new Whole();
        };
    }

    /// How many items choose as one, because they have no groups and agree in their greed.
    private static int plainPrefix(List<RegexTree> items) {
        boolean longest = false;
        boolean shortest = false;
        for (int count = 0; count < items.size(); count++) {
            RegexTree item = items.get(count);
            longest |= item.wants(Greed.LONGEST);
            shortest |= item.wants(Greed.SHORTEST);
            if (item.hasGroup() || (longest && shortest)) {
                return count;
            }
        }
        return items.size();
    }

    record Whole() implements Dissection {
        @Override
        public boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            return true;
        }
    }

    record Group(int number, Part body) implements Dissection {
        @Override
        public boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            boolean agrees = body.divide(subject, start, end, match);
            if (agrees) {
                match.setGroup(number, start, end);
            }
            return agrees;
        }
    }

    /// A group's text, so many times.
    record Again(int group, int min, int max, boolean ignoresCase) implements Dissection {
        @Override
        public boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            int first = match.start(group);
            int length = match.end(group) - first;
            if (first < 0 || length == 0) {
                return first >= 0 && start == end;
            }
            int times = (end - start) / length;
            boolean agrees = start + times * length == end && times >= min && times <= max;
            for (int at = start; agrees && at < end; at += length) {
                agrees =
                        subject.text()
                                .regionMatches(ignoresCase, at, subject.text(), first, length);
            }
            return agrees;
        }
    }

    record FirstBranch(List<Part> branches) implements Dissection {
        @Override
        public boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            return Lists.any(
                    branches,
                    branch ->
                            branch.lengths(subject, start, end).get(end - start)
                                    && branch.divide(subject, start, end, match));
        }
    }

    record Split(Part head, Part tail) implements Dissection {
        @Override
        public boolean guess(
                Part whole, SearchedText subject, int start, int end, Regex.Match match) {
            return guess(subject, start, end, match);
        }

        private boolean guess(SearchedText subject, int start, int end, Regex.Match match) {
            int middle = start + head.bestLength(subject, start, end);
            return middle >= start
                    && tail.guess(subject, middle, end, match)
                    && head.divide(subject, start, middle, match);
        }

        @Override
        public boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            if (!head.mayFail() && !tail.mayFail() && guess(subject, start, end, match)) {
                return true;
            }
            BitSet heads = head.lengths(subject, start, end);
            BitSet tails =
                    heads.cardinality() == 1 ? null : tail.lengthsBefore(subject, start, end);
            int[] before = tail.mayFail() ? match.saveBounds() : null;
            for (int length = head.takeBest(heads); length >= 0; length = head.takeBest(heads)) {
                int middle = start + length;
                if ((tails == null || tails.get(end - middle))
                        && head.divide(subject, start, middle, match)) {
                    if (tail.divide(subject, middle, end, match)) {
                        return true;
                    }
                    match.restoreBounds(requireNonNull(before));
                }
            }
            return false;
        }
    }

    /// Each round takes what its body likes best, whatever the quantifier's greed. The last one captures.
    ///
    /// @param rest any number of rounds
    record Rounds(Part body, Part rest, int min, int max) implements Dissection {
        private record Round(int start, BitSet untried) {}

        @Override
        public boolean divide(SearchedText subject, int start, int end, Regex.Match match) {
            if (start == end && min == 0 && body.shortest) {
                return true;
            }
            BitSet rests = rest.lengthsBefore(subject, start, end);
            int[] before = match.saveBounds();
            Deque<Round> rounds = new ArrayDeque<>();
            rounds.push(new Round(start, body.lengths(subject, start, end)));
            while (!rounds.isEmpty()) {
                Round round = rounds.element();
                int length = body.takeBest(round.untried());
                int stop = round.start() + length;
                if (length < 0) {
                    rounds.pop();
                    subject.chargeFailure(0);
                } else if (rests.get(end - stop) && isAllowed(rounds.size(), length, end - stop)) {
                    boolean isLast = stop == end && rounds.size() >= min;
                    match.restoreBounds(before);
                    if ((!isLast && !body.mayFail())
                            || body.divide(subject, round.start(), stop, match)) {
                        if (isLast) {
                            return true;
                        }
                        rounds.push(new Round(stop, body.lengths(subject, stop, end)));
                    }
                }
            }
            match.restoreBounds(before);
            return start == end && min == 0;
        }

        /// A round is empty only where that is needed to make up the count.
        private boolean isAllowed(int number, int length, int remaining) {
            return remaining == 0 || (number < max && (length > 0 || min - number >= remaining));
        }
    }
}

package io.coppice.engine.regex;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/// A parsed regular expression.
sealed interface RegexTree {
    int UNBOUNDED = Integer.MAX_VALUE;

    enum Greed {
        NONE,
        LONGEST,
        SHORTEST
    }

    record OneOf(IntPredicate characters) implements RegexTree {}

    record Constraint(Anchor anchor, boolean asciiWords) implements RegexTree {}

    /// @param number its place among the expression's lookarounds
    record Lookaround(int number, RegexTree body, boolean ahead, boolean negated)
            implements RegexTree {}

    record Concatenation(List<RegexTree> items) implements RegexTree {}

    record Alternation(List<RegexTree> branches) implements RegexTree {}

    /// @param own none for `{n}`, which leaves it to the body
    record Repetition(RegexTree body, int min, int max, Greed own) implements RegexTree {}

    record Capture(int group, RegexTree body) implements RegexTree {}

    /// @param body that of the group
    record BackReference(int group, RegexTree body) implements RegexTree {}

    /// That of the first part which has any.
    default Greed greed() {
        return switch (this) {
            case Alternation _ -> Greed.LONGEST;
            case Repetition repeated when repeated.own() != Greed.NONE -> repeated.own();
            default -> {
                for (RegexTree part : parts()) {
                    Greed greed = part.greed();
                    if (greed != Greed.NONE) {
                        yield greed;
                    }
                }
                yield Greed.NONE;
            }
        };
    }

    /// Whether it, or any part, asks for this.
    default boolean wants(Greed greed) {
        return contains(
                part ->
                        part instanceof Alternation
                                ? greed == Greed.LONGEST
                                : part instanceof Repetition repeated && repeated.own() == greed);
    }

    default boolean hasBackReference() {
        return contains(BackReference.class::isInstance);
    }

    /// Whether it matters which text its parts take, and not only what the whole does.
    default boolean hasGroup() {
        return contains(part -> part instanceof Capture || part instanceof BackReference);
    }

    /// Whether it can match only where the text begins.
    default boolean isAnchored() {
        return switch (this) {
            case Constraint(Anchor anchor, _) -> anchor == Anchor.TEXT_START;
            case Concatenation(var items) -> !items.isEmpty() && items.getFirst().isAnchored();
            case Alternation(var branches) -> branches.stream().allMatch(RegexTree::isAnchored);
            case Capture capture -> capture.body().isAnchored();
            default -> false;
        };
    }

    /// Whether it can match only at the end of the text.
    default boolean isAnchoredAtEnd() {
        return switch (this) {
            case Constraint(Anchor anchor, _) -> anchor == Anchor.TEXT_END;
            case Concatenation(var items) -> !items.isEmpty() && items.getLast().isAnchoredAtEnd();
            default -> false;
        };
    }

    private boolean contains(Predicate<RegexTree> test) {
        if (test.test(this)) {
            return true;
        }
        for (RegexTree part : parts()) {
            if (part.contains(test)) {
                return true;
            }
        }
        return false;
    }

    private List<RegexTree> parts() {
        return switch (this) {
            case Concatenation(var items) -> items;
            case Alternation(var branches) -> branches;
            case Repetition repeated -> List.of(repeated.body());
            case Capture capture -> List.of(capture.body());
            case OneOf _, Constraint _, Lookaround _, BackReference _ -> List.of();
        };
    }
}

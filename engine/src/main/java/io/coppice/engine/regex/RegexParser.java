package io.coppice.engine.regex;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.regex.RegexTree.Alternation;
import io.coppice.engine.regex.RegexTree.BackReference;
import io.coppice.engine.regex.RegexTree.Capture;
import io.coppice.engine.regex.RegexTree.Concatenation;
import io.coppice.engine.regex.RegexTree.Constraint;
import io.coppice.engine.regex.RegexTree.Greed;
import io.coppice.engine.regex.RegexTree.Lookaround;
import io.coppice.engine.regex.RegexTree.OneOf;
import io.coppice.engine.regex.RegexTree.Repetition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads the syntax that PostgreSQL calls advanced.
final class RegexParser {
    private static final int MAX_REPETITIONS = 255;
    private static final int MAX_DEPTH = 250;
    private static final Map<String, Anchor> ANCHORS =
            Map.of(
                    "\\A", Anchor.TEXT_START,
                    "\\Z", Anchor.TEXT_END,
                    "\\m", Anchor.WORD_START,
                    "\\M", Anchor.WORD_END,
                    "\\y", Anchor.WORD_EDGE,
                    "\\Y", Anchor.NO_WORD_EDGE,
                    "[[:<:]]", Anchor.WORD_START,
                    "[[:>:]]", Anchor.WORD_END);

    private final RegexOptions options;
    private final RegexScanner in;
    private final Map<Integer, RegexTree> closedGroups = new HashMap<>();
    private final List<Lookaround> lookarounds = new ArrayList<>();
    private int groups;
    private int depth;
    private int openLookarounds;

    RegexParser(String source, RegexOptions options) {
        this.options = options;
        in = new RegexScanner(source, options);
    }

    RegexTree parse() {
        readOptions();
        if (options.quoted) {
            List<RegexTree> characters = new ArrayList<>();
            while (!in.atEnd()) {
                characters.add(new OneOf(in.literal(in.take())));
            }
            return new Concatenation(characters);
        }
        RegexTree tree = alternation();
        if (!in.atEnd()) {
            throw unbalancedParentheses();
        }
        return tree;
    }

    int groups() {
        return groups;
    }

    /// Each comes after those inside it.
    List<Lookaround> lookarounds() {
        return lookarounds;
    }

    private void readOptions() {
        options.asciiOnly = in.accept(Regex.ASCII_ONLY);
        if (options.quoted || in.accept("***=")) {
            options.quoted = true;
            return;
        }
        in.accept("***:");
        if (in.accept("(?", Character::isLetter)) {
            while (!in.accept(")")) {
                if (in.atEnd() || !options.set(in.take())) {
                    throw Regex.invalid("invalid embedded option");
                }
            }
        }
    }

    private RegexTree alternation() {
        List<RegexTree> branches = new ArrayList<>();
        do {
            branches.add(branch());
        } while (in.accept("|"));
        return branches.size() == 1 ? branches.getFirst() : new Alternation(branches);
    }

    private RegexTree branch() {
        List<RegexTree> items = new ArrayList<>();
        for (in.skipIgnored();
                !in.atEnd() && in.peek() != '|' && in.peek() != ')';
                in.skipIgnored()) {
            RegexTree constraint = constraint();
            items.add(constraint != null ? constraint : quantified(atom()));
        }
        return new Concatenation(items);
    }

    private @Nullable RegexTree constraint() {
        if (in.accept("^")) {
            return new Constraint(
                    options.anchorsAtLines ? Anchor.LINE_START : Anchor.TEXT_START, false);
        }
        if (in.accept("$")) {
            return new Constraint(
                    options.anchorsAtLines ? Anchor.LINE_END : Anchor.TEXT_END, false);
        }
        for (Map.Entry<String, Anchor> anchor : ANCHORS.entrySet()) {
            if (in.accept(anchor.getKey())) {
                return new Constraint(anchor.getValue(), options.asciiOnly);
            }
        }
        boolean ahead = in.accept("(?", sign -> sign == '=' || sign == '!');
        if (ahead || in.accept("(?<", sign -> sign == '=' || sign == '!')) {
            boolean negated = in.take() == '!';
            openLookarounds++;
            RegexTree body = parenthesized();
            openLookarounds--;
            lookarounds.add(new Lookaround(lookarounds.size(), body, ahead, negated));
            return lookarounds.getLast();
        }
        return null;
    }

    private RegexTree atom() {
        if (in.acceptBound() || "*+?".indexOf(in.peek()) >= 0) {
            throw Regex.invalid("quantifier operand invalid");
        }
        int character = in.take();
        return switch (character) {
            case '(' -> group();
            case '[' -> new OneOf(in.bracket());
            case '\\' -> escape();
            case '.' -> new OneOf(options.dotTakesNewline ? _ -> true : c -> c != '\n');
            default -> new OneOf(in.literal(character));
        };
    }

    private RegexTree group() {
        if (in.accept("?:") || openLookarounds > 0) {
            return parenthesized();
        }
        int group = ++groups;
        RegexTree body = parenthesized();
        closedGroups.put(group, body);
        return new Capture(group, body);
    }

    private RegexTree parenthesized() {
        if (++depth > MAX_DEPTH) {
            throw Regex.tooComplex().detail("Parentheses may be nested %d deep.", MAX_DEPTH);
        }
        RegexTree body = alternation();
        if (!in.accept(")")) {
            throw unbalancedParentheses();
        }
        depth--;
        return body;
    }

    private RegexTree escape() {
        int group = in.acceptBackReference(groups);
        if (group == 0) {
            return new OneOf(in.escapedCharacters());
        }
        RegexTree body = closedGroups.get(group);
        if (body == null || openLookarounds > 0) {
            throw Regex.invalid("invalid backreference number");
        }
        if (options.asciiOnly && options.ignoresCase) {
            throw SqlError.unsupported("a back reference that ignores case under collation \"C\"");
        }
        return new BackReference(group, body);
    }

    private RegexTree quantified(RegexTree atom) {
        in.skipIgnored();
        if (in.accept("*")) {
            return new Repetition(atom, 0, RegexTree.UNBOUNDED, greed());
        }
        if (in.accept("+")) {
            return new Repetition(atom, 1, RegexTree.UNBOUNDED, greed());
        }
        if (in.accept("?")) {
            return new Repetition(atom, 0, 1, greed());
        }
        return in.acceptBound() ? bounded(atom) : atom;
    }

    private RegexTree bounded(RegexTree atom) {
        int min = count();
        boolean isRange = in.accept(",");
        in.skipIgnored();
        int max = isRange ? RegexTree.UNBOUNDED : min;
        if (isRange && CharacterClasses.isDigit(in.peek())) {
            max = count();
        }
        if (in.atEnd()) {
            throw Regex.invalid("braces {} not balanced");
        }
        if (max < min || !in.accept("}")) {
            throw invalidCount();
        }
        Greed greed = greed();
        return max == 0
                ? new Concatenation(List.of())
                : new Repetition(atom, min, max, isRange ? greed : Greed.NONE);
    }

    private int count() {
        int count = in.number(10, 1, Integer.MAX_VALUE);
        if (count > MAX_REPETITIONS) {
            throw invalidCount();
        }
        in.skipIgnored();
        return count;
    }

    private Greed greed() {
        return in.accept("?") ? Greed.SHORTEST : Greed.LONGEST;
    }

    private static SqlError invalidCount() {
        return Regex.invalid("invalid repetition count(s)");
    }

    private static SqlError unbalancedParentheses() {
        return Regex.invalid("parentheses () not balanced");
    }
}

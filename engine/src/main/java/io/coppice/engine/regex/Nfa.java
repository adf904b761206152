package io.coppice.engine.regex;

import io.coppice.engine.regex.RegexTree.Alternation;
import io.coppice.engine.regex.RegexTree.BackReference;
import io.coppice.engine.regex.RegexTree.Capture;
import io.coppice.engine.regex.RegexTree.Concatenation;
import io.coppice.engine.regex.RegexTree.Constraint;
import io.coppice.engine.regex.RegexTree.Lookaround;
import io.coppice.engine.regex.RegexTree.OneOf;
import io.coppice.engine.regex.RegexTree.Repetition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// Thompson's automaton of an expression, to be read forwards or backwards. A back reference stands
/// for any text that its group could take, so [Dissection] has the last word on those.
final class Nfa {
    /// A counted repetition is built as that many copies, so nested ones multiply.
    private static final int MAX_ATOMS = 100_000;

    private static final int MAX_NODES = 4 * MAX_ATOMS;
    private static final int ACCEPTING = 0;

    /// @param test what must hold to go on to `next`; null to go on to `other` as well
    private record Node(@Nullable RegexTree test, int next, int other) {}

    private final List<Node> nodes = new ArrayList<>();
    private final boolean backward;
    private final int start;
    private int atoms;
    private int openBackReferences;
    private boolean hasLookaround;
    private boolean seesLines;
    private boolean seesWords;

    Nfa(RegexTree tree, boolean backward) {
        this.backward = backward;
        add(new Node(null, ACCEPTING, ACCEPTING));
        start = build(tree, ACCEPTING);
    }

    int start() {
        return start;
    }

    boolean hasLookaround() {
        return hasLookaround;
    }

    /// A character as far as its anchors tell it from others. Fewer kinds make fewer states, and longer loops.
    Anchor.Neighbour neighbourOf(int character) {
        Anchor.Neighbour kind = Anchor.Neighbour.of(character);
        boolean seen =
                switch (kind) {
                    case NONE, OTHER -> true;
                    case NEWLINE -> seesLines;
                    case ASCII_WORD, WORD -> seesWords;
                };
        return seen ? kind : Anchor.Neighbour.OTHER;
    }

    /// Adds to `after` the nodes that `character` leads to from `before`.
    ///
    /// @param passed the character on the other side of the position
    /// @param lookaround whether that of a number holds at the position
    /// @return whether a match ends at the position
    boolean step(
            BitSet before,
            Anchor.Neighbour passed,
            int character,
            IntPredicate lookaround,
            BitSet after) {
        Anchor.Neighbour coming = Anchor.Neighbour.of(character);
        BitSet seen = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>();
        before.stream().forEach(pending::push);
        while (!pending.isEmpty()) {
            int id = pending.pop();
            if (seen.get(id)) {
                continue;
            }
            seen.set(id);
            Node node = nodes.get(id);
            if (node.test() instanceof OneOf(IntPredicate characters)) {
                if (character >= 0 && characters.test(character)) {
                    after.set(node.next());
                }
            } else if (admits(node.test(), passed, coming, lookaround)) {
                pending.push(node.next());
                pending.push(node.other());
            }
        }
        return seen.get(ACCEPTING);
    }

    private boolean admits(
            @Nullable RegexTree test,
            Anchor.Neighbour passed,
            Anchor.Neighbour coming,
            IntPredicate lookaround) {
        return switch (test) {
            case Constraint(Anchor anchor, boolean ascii) ->
                    backward
                            ? anchor.holds(coming, passed, ascii)
                            : anchor.holds(passed, coming, ascii);
            case Lookaround look -> lookaround.test(look.number()) != look.negated();
            case null, default -> true;
        };
    }

    /// Returns the node at which `tree` begins, given the one that follows it.
    private int build(RegexTree tree, int next) {
        return switch (tree) {
            case OneOf _ -> {
                atoms++;
                yield add(new Node(tree, next, next));
            }
            case Constraint _, Lookaround _ -> {
                hasLookaround |= tree instanceof Lookaround;
                if (tree instanceof Constraint(Anchor anchor, _)) {
                    seesLines |= anchor.seesLines();
                    seesWords |= anchor.seesWords();
                }
                // A group's text need not meet its constraints where it occurs again.
                yield add(new Node(openBackReferences > 0 ? null : tree, next, next));
            }
            case Capture capture -> build(capture.body(), next);
            case BackReference reference -> {
                openBackReferences++;
                int first = build(reference.body(), next);
                openBackReferences--;
                yield first;
            }
            case Concatenation(var items) -> {
                int first = items.isEmpty() ? fork(next, next) : next;
                for (RegexTree item : backward ? items : items.reversed()) {
                    first = build(item, first);
                }
                yield first;
            }
            case Alternation(var branches) -> {
                int first = build(branches.getFirst(), next);
                for (RegexTree branch : branches.subList(1, branches.size())) {
                    first = fork(first, build(branch, next));
                }
                yield first;
            }
            case Repetition repetition -> repeat(repetition, next);
        };
    }

    private int repeat(Repetition repetition, int next) {
        int first = next;
        int copies = repetition.min();
        if (repetition.max() == RegexTree.UNBOUNDED) {
            int loop = fork(next, next);
            int body = build(repetition.body(), loop);
            nodes.set(loop, new Node(null, body, next));
            first = copies-- > 0 ? body : loop;
        } else {
            for (int optional = copies; optional < repetition.max(); optional++) {
                first = fork(build(repetition.body(), first), next);
            }
        }
        for (; copies > 0; copies--) {
            first = build(repetition.body(), first);
        }
        return first;
    }

    private int fork(int one, int other) {
        return add(new Node(null, one, other));
    }

    private int add(Node node) {
        if (atoms > MAX_ATOMS || nodes.size() > MAX_NODES) {
            throw Regex.tooComplex()
                    .detail(
                            "With its repetitions written out, at most %d characters and classes are allowed.",
                            MAX_ATOMS);
        }
        nodes.add(node);
        return nodes.size() - 1;
    }
}

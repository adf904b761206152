package io.coppice.engine.regex;

import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A deterministic automaton that is worked out from an [Nfa] as texts need it. It reads each character
/// once. Anchors look one character ahead, so a state tells of a match that ended before its last one.
final class Dfa {
    private static final int ASCII = 0x80;
    private static final int NO_CHARACTER = -1;

    /// Past this, all states are forgotten, and worked out again.
    private static final int MAX_CACHED_BYTES = 2 << 20;

    private static final int STATE_BYTES = 800;
    private static final int TRANSITION_BYTES = 64;

    private record StateKey(BitSet nodes, Anchor.Neighbour passed, boolean followsMatch) {}

    private record Input(int character, BitSet lookarounds) {}

    private static final class State {
        final StateKey key;
        final boolean followsMatch;
        final boolean isDead;

        /// By character plus one, for the end of the text.
        final @Nullable State[] byAscii = new State[ASCII + 1];

        final Map<Object, State> byOther = new HashMap<>();

        State(StateKey key) {
            this.key = key;
            followsMatch = key.followsMatch();
            isDead = key.nodes().isEmpty();
        }

        /// Passes over the ASCII characters after `at` that lead back here. No step waits for the one before.
        @SuppressWarnings("ReferenceEquality") // States are interned.
        int lastOfLoop(String text, int at, int to) {

            @Nullable State[] next = byAscii;
            for (int place = at + 1; place < to; place++) {
                char character = text.charAt(place);
                if (character >= ASCII || next[character + 1] != this) {
                    return place - 1;
                }
            }
            return Math.max(at, to - 1);
        }
    }

    private final Nfa nfa;
    private final boolean backward;
    private final boolean floats;
    private final Map<StateKey, State> states = new HashMap<>();
    private final Map<Anchor.Neighbour, State> initial = new EnumMap<>(Anchor.Neighbour.class);
    private int cachedBytes;

    /// @param floats whether a match may begin at any position on the way, and not only at the first
    Dfa(RegexTree tree, boolean backward, boolean floats) {
        nfa = new Nfa(tree, backward);
        this.backward = backward;
        this.floats = floats;
    }

    /// The distances from `from`, on the way to `to`, at which a match ends.
    ///
    /// @param firstOnly whether to stop at the nearest
    BitSet ends(SearchedText subject, int from, int to, boolean firstOnly) {
        String text = subject.text();
        BitSet ends = new BitSet();
        boolean plain = !nfa.hasLookaround();
        State state = initial(backward ? after(text, from) : before(text, from));
        for (int at = from; ; ) {
            int character = backward ? before(text, at) : after(text, at);
            State next = plain && character < ASCII ? state.byAscii[character + 1] : null;
            state = next != null ? next : follow(state, character, subject, at);
            if (state.followsMatch) {
                ends.set(Math.abs(at - from));
            }
            if (at == to || state.isDead || (firstOnly && state.followsMatch)) {
                return ends;
            }
            at += backward ? -Character.charCount(character) : Character.charCount(character);
        }
    }

    /// The last of the [#ends] of a forward automaton, or with `firstOnly` the first; -1 if there is none.
    int end(SearchedText subject, int from, int to, boolean firstOnly) {
        String text = subject.text();
        boolean plain = !nfa.hasLookaround();
        State state = initial(before(text, from));
        int found = -1;
        for (int at = from; ; ) {
            int character = after(text, at);
            State next = plain && character < ASCII ? state.byAscii[character + 1] : null;
            state = next != null ? next : follow(state, character, subject, at);
            if (!(firstOnly && state.followsMatch)
                    && plain
                    && character >= 0
                    && character < ASCII) {
                at = state.lastOfLoop(text, at, to);
            }
            found = state.followsMatch ? at - from : found;
            if (at == to || state.isDead || (firstOnly && state.followsMatch)) {
                return found;
            }
            at += Character.charCount(character);
        }
    }

    private static int before(String text, int at) {
        return at == 0 ? NO_CHARACTER : text.codePointBefore(at);
    }

    private static int after(String text, int at) {
        return at == text.length() ? NO_CHARACTER : text.codePointAt(at);
    }

    private State initial(int passed) {
        Anchor.Neighbour neighbour = nfa.neighbourOf(passed);
        State state = initial.get(neighbour);
        if (state == null) {
            BitSet nodes = new BitSet();
            nodes.set(nfa.start());
            state = intern(new StateKey(nodes, neighbour, false));
            initial.put(neighbour, state);
        }
        return state;
    }

    private State follow(State state, int character, SearchedText subject, int at) {
        Object input =
                nfa.hasLookaround() ? new Input(character, subject.lookaroundsAt(at)) : character;
        State next = state.byOther.get(input);
        if (next != null) {
            return next;
        }

        BitSet nodes = new BitSet();
        boolean matched =
                nfa.step(
                        state.key.nodes(),
                        state.key.passed(),
                        character,
                        number -> subject.holds(number, at),
                        nodes);
        if (floats) {
            nodes.set(nfa.start());
        }
        next = intern(new StateKey(nodes, nfa.neighbourOf(character), matched));
        if (character < ASCII && !nfa.hasLookaround()) {
            state.byAscii[character + 1] = next;
        } else {
            state.byOther.put(input, next);
            cachedBytes += TRANSITION_BYTES;
        }
        return next;
    }

    private State intern(StateKey key) {
        if (cachedBytes > MAX_CACHED_BYTES) {
            states.clear();
            initial.clear();
            cachedBytes = 0;
        }
        return states.computeIfAbsent(
                key,
                _ -> {
                    cachedBytes += STATE_BYTES + key.nodes().size() / Byte.SIZE;
                    return new State(key);
                });
    }
}

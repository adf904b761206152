package io.coppice.engine.regex;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// A text, where each lookaround holds in it, and how much more work may be spent on it in vain.
final class SearchedText {
    private static final long BASE_READS = 10_000_000;
    private static final long READS_PER_CHARACTER = 100;

    /// What a failed attempt costs apart from its characters.
    private static final int READS_PER_ATTEMPT = 10;

    private final String text;
    private final List<BitSet> lookarounds = new ArrayList<>();
    private long readsLeft;

    SearchedText(String text) {
        this.text = text;
        readsLeft = BASE_READS + READS_PER_CHARACTER * text.length();
    }

    String text() {
        return text;
    }

    /// The positions at which a floating automaton, run over the whole text, finds that a match ends.
    BitSet positions(Dfa automaton, boolean backward) {
        if (!backward) {
            return automaton.ends(this, 0, text.length(), false);
        }
        BitSet distances = automaton.ends(this, text.length(), 0, false);
        BitSet positions = new BitSet();
        for (int at = distances.nextSetBit(0); at >= 0; at = distances.nextSetBit(at + 1)) {
            positions.set(text.length() - at);
        }
        return positions;
    }

    /// Takes them in the order of their numbers.
    void addLookaround(BitSet positions) {
        lookarounds.add(positions);
    }

    boolean holds(int lookaround, int position) {
        return lookarounds.get(lookaround).get(position);
    }

    BitSet lookaroundsAt(int position) {
        BitSet holding = new BitSet();
        for (int number = 0; number < lookarounds.size(); number++) {
            holding.set(number, holds(number, position));
        }
        return holding;
    }

    void chargeFailure(int length) {
        readsLeft -= length + READS_PER_ATTEMPT;
        if (readsLeft < 0) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "regular expression takes too much work")
                    .detail(
                            "Attempts that fail may read %d characters, and %d more for each one of the text.",
                            BASE_READS, READS_PER_CHARACTER);
        }
    }
}

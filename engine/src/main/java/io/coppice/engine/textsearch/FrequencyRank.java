package io.coppice.engine.textsearch;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// `ts_rank`: by how near each other the lexemes stand if the query needs them all, and else by how often each occurs.
/// It rounds to `float` where PostgreSQL does, so that ranks tie in both alike.
///
/// @param weights what an occurrence of each weight is worth
record FrequencyRank(float[] weights, SearchBudget budget) {
    /// The sum of 1/n² over all n, which no lexeme's occurrences can exceed.
    private static final double SERIES_LIMIT = 1.64493406685;

    private static final int FAR = 100;
    private static final float NO_PAIR = 1e-20f;

    /// Stands for the positions of a lexeme that has none.
    private static final int[] SOMEWHERE = {TsVector.mark(TsVector.MAX_POSITION, 0)};

    float of(TsVector vector, TsQuery query) {
        Map<Bytes, Lexeme> distinct = new TreeMap<>();
        query.lexemes().forEach(lexeme -> distinct.put(lexeme.text(), lexeme));
        List<List<int[]>> terms = new ArrayList<>();
        for (Lexeme lexeme : distinct.values()) {
            List<int[]> found = new ArrayList<>();
            for (int i = vector.seek(lexeme.text());
                    i < vector.size() && lexeme.matches(vector.lexeme(i));
                    i++) {
                found.add(vector.marks(i));
                budget.spend(1L + found.getLast().length);
            }
            terms.add(found);
        }
        boolean needsAll =
                query.root() instanceof TsQuery.And || query.root() instanceof TsQuery.Phrase;
        return needsAll && terms.size() > 1 ? byNearness(terms) : byFrequency(terms);
    }

    private float byFrequency(List<List<int[]>> terms) {
        float rank = 0;
        for (List<int[]> term : terms) {
            for (int[] marks : term) {
                rank = (float) (rank + worthOfAll(orSomewhere(marks)) / SERIES_LIMIT);
            }
        }
        return rank / terms.size();
    }

    /// The nth occurrence counts for 1/n² of its worth, but the heaviest counts in full.
    private float worthOfAll(int[] marks) {
        float sum = 0;
        int heaviest = 0;
        for (int i = 0; i < marks.length; i++) {
            sum += worth(marks[i]) / ((i + 1) * (i + 1));
            heaviest = worth(marks[i]) > worth(marks[heaviest]) ? i : heaviest;
        }
        float most = worth(marks[heaviest]);
        return most + sum - most / ((heaviest + 1) * (heaviest + 1));
    }

    /// Each pair of occurrences is a chance of relevance. A prefix pairs with later terms only by its last lexeme.
    private float byNearness(List<List<int[]>> terms) {
        float rank = -1;
        List<int[]> earlier = new ArrayList<>();
        for (List<int[]> term : terms) {
            for (int[] marks : term) {
                for (int[] others : earlier) {
                    rank = withPairs(rank, marks, others);
                }
            }
            if (!term.isEmpty()) {
                earlier.add(term.getLast());
            }
        }
        return rank < 0 ? NO_PAIR : rank;
    }

    private float withPairs(float before, int[] marks, int[] others) {
        float rank = before;
        boolean placed = marks.length > 0 && others.length > 0;
        budget.spend((1L + marks.length) * (1 + others.length));
        for (int mark : orSomewhere(marks)) {
            for (int other : orSomewhere(others)) {
                int distance = Math.abs(TsVector.position(mark) - TsVector.position(other));
                if (distance > 0 || !placed) {
                    float chance =
                            (float) Math.sqrt(worth(mark) * worth(other) * nearness(distance));
                    rank = rank < 0 ? chance : (float) (1.0 - (1.0 - rank) * (1.0 - chance));
                }
            }
        }
        return rank;
    }

    private static int[] orSomewhere(int[] marks) {
        return marks.length == 0 ? SOMEWHERE : marks;
    }

    private static float nearness(int distance) {
        return distance == 0 || distance > FAR
                ? 1e-30f
                : (float) (1 / (1.005 + 0.05 * Math.exp(distance / 1.5 - 2)));
    }

    private float worth(int mark) {
        return weights[TsVector.weight(mark)];
    }
}

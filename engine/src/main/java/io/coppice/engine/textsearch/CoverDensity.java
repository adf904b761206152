package io.coppice.engine.textsearch;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import io.coppice.engine.types.TsVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// `ts_rank_cd`, after Clarke, Cormack and Tudhope's "Relevance Ranking for One to Three Term Queries". A cover is
/// a shortest stretch that matches the query, and is worth less for each other word in it.
final class CoverDensity {
    /// One position of one of the vector's lexemes.
    private record Occurrence(int mark, int entry) {}

    /// What it costs to keep an occurrence, so that the budget bounds memory too.
    private static final int KEPT_STEPS = 50;

    private final List<Occurrence> occurrences;

    /// For each of the query's lexemes, the rising indexes of its occurrences.
    private final Map<Lexeme, int[]> indexes = new HashMap<>();

    private final SearchBudget budget = new SearchBudget();
    private double rank;
    private int covers;
    private double lastMiddle;
    private double inverseGaps;

    CoverDensity(TsVector vector, TsQuery query, float[] weights) {
        Map<Lexeme, List<Occurrence>> found = new HashMap<>();
        for (Lexeme lexeme : new LinkedHashSet<>(query.lexemes())) {
            found.put(lexeme, occurrencesOf(lexeme, vector));
        }
        Comparator<Occurrence> order =
                Comparator.comparingInt(Occurrence::mark).thenComparingInt(Occurrence::entry);
        occurrences =
                found.values().stream().flatMap(List::stream).distinct().sorted(order).toList();
        found.forEach(
                (lexeme, own) ->
                        indexes.put(
                                lexeme,
                                own.stream()
                                        .mapToInt(
                                                each ->
                                                        Collections.binarySearch(
                                                                occurrences, each, order))
                                        .sorted()
                                        .toArray()));
        if (query.root() != null) {
            findCovers(query.root(), weights);
        }
    }

    private List<Occurrence> occurrencesOf(Lexeme lexeme, TsVector vector) {
        List<Occurrence> found = new ArrayList<>();
        for (int i = vector.seek(lexeme.text());
                i < vector.size() && lexeme.matches(vector.lexeme(i));
                i++) {
            for (int mark : vector.marks(i)) {
                budget.spend(KEPT_STEPS);
                if (lexeme.allows(TsVector.weight(mark))) {
                    found.add(new Occurrence(mark, i));
                }
            }
        }
        return found;
    }

    private void findCovers(Node query, float[] weights) {
        int from = 0;
        int last = 0;
        while (last < occurrences.size()) {
            if (matches(query, from, last)) {
                int first = last;
                while (!matches(query, first, last)) {
                    first--;
                }
                add(first, last, weights);
                from = first + 1;
                last = from;
            } else {
                last++;
            }
        }
    }

    private boolean matches(Node query, int first, int last) {
        return QueryMatcher.matches(
                new QueryMatcher.Document() {
                    @Override
                    public boolean has(Lexeme lexeme) {
                        budget.spend(1);
                        return countBefore(lexeme, last + 1) > countBefore(lexeme, first);
                    }

                    @Override
                    public int[] positions(Lexeme lexeme) {
                        budget.spend(1L + last - first);
                        return QueryMatcher.distinct(
                                IntStream.range(
                                                countBefore(lexeme, first),
                                                countBefore(lexeme, last + 1))
                                        .map(i -> positionAt(indexesOf(lexeme)[i]))
                                        .toArray());
                    }
                },
                query);
    }

    private int[] indexesOf(Lexeme lexeme) {
        return requireNonNull(indexes.get(lexeme));
    }

    private int countBefore(Lexeme lexeme, int index) {
        int place = Arrays.binarySearch(indexesOf(lexeme), index);
        return place < 0 ? -place - 1 : place;
    }

    private int positionAt(int index) {
        return TsVector.position(occurrences.get(index).mark());
    }

    private void add(int first, int last, float[] weights) {
        double inverses = 0;
        for (Occurrence each : occurrences.subList(first, last + 1)) {
            inverses += 1.0 / weights[TsVector.weight(each.mark())];
        }
        int others = positionAt(last) - positionAt(first) - (last - first);
        // Lexemes that share positions leave the number of other words to be guessed.
        rank += (last - first + 1) / inverses / (1 + (others < 0 ? (last - first) / 2 : others));
        double middle = (positionAt(first) + positionAt(last)) / 2.0;
        if (covers++ > 0 && middle > lastMiddle) {
            inverseGaps += 1 / (middle - lastMiddle);
        }
        lastMiddle = middle;
    }

    double rank() {
        return rank;
    }

    /// The harmonic mean of the distances between covers.
    double meanGap() {
        return inverseGaps > 0 ? covers / inverseGaps : 1;
    }
}

package io.coppice.engine.function.extension;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Arrays;

/// The greatest similarity of one text to a run of another's trigrams. The run's end moves right, and its start
/// follows whenever that raises the similarity. The search is greedy, as PostgreSQL's is, and gives the same values.
final class WordSimilarity {
    /// The work can grow with the square of the text's length, and cannot be cancelled.
    private static final long MAX_STEPS = 1_000_000_000;

    private final Trigrams text;
    private final boolean wholeWords;
    private final int soughtCount;

    /// For each place in the text, the number of its trigram among the distinct ones.
    private final int[] numbers;

    private final boolean[] isSought;

    /// For each number, its last place in the run, or -1.
    private final int[] lastPlace;

    private int start;
    private int distinct;
    private int shared;
    private long steps;

    private WordSimilarity(String sought, String within, boolean wholeWords) {
        this.wholeWords = wholeWords;
        text = Trigrams.inOrder(within);
        int[] wanted = Trigrams.of(sought);
        int[] present = Trigrams.of(within);
        soughtCount = wanted.length;
        numbers = new int[text.count()];
        Arrays.setAll(numbers, place -> Arrays.binarySearch(present, text.at(place)));
        isSought = new boolean[present.length];
        for (int number = 0; number < present.length; number++) {
            isSought[number] = Arrays.binarySearch(wanted, present[number]) >= 0;
        }
        lastPlace = new int[present.length];
        Arrays.fill(lastPlace, -1);
    }

    /// @param wholeWords whether a run must start and end where words do
    static float of(String sought, String within, boolean wholeWords) {
        return new WordSimilarity(sought, within, wholeWords).best();
    }

    private float best() {
        while (!wholeWords && start < numbers.length && !isSought[numbers[start]]) {
            start++;
        }
        float best = 0;
        for (int end = start; end < numbers.length; end++) {
            int number = numbers[end];
            if (lastPlace[number] < 0) {
                distinct++;
                shared += isSought[number] ? 1 : 0;
            }
            lastPlace[number] = end;
            // Without a shared trigram every start gives zero.
            if (shared > 0 && (wholeWords ? text.endsWord(end) : isSought[number])) {
                best = Math.max(best, moveStart(end));
            }
        }
        return best;
    }

    /// Returns the similarity of the run that it leaves.
    private float moveStart(int end) {
        steps += end - start;
        if (steps > MAX_STEPS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "word similarity takes too much work on one text")
                    .detail("The limit is %d steps.", MAX_STEPS);
        }
        float best = similarity(shared, distinct);
        int oldStart = start;
        int sharedLeft = shared;
        int distinctLeft = distinct;
        for (int place = oldStart; place <= end && sharedLeft > 0; place++) {
            float candidate = similarity(sharedLeft, distinctLeft);
            if (candidate > best && (!wholeWords || text.startsWord(place))) {
                best = candidate;
                start = place;
                shared = sharedLeft;
                distinct = distinctLeft;
            }
            if (lastPlace[numbers[place]] == place) {
                distinctLeft--;
                sharedLeft -= isSought[numbers[place]] ? 1 : 0;
            }
        }
        for (int place = oldStart; place < start; place++) {
            if (lastPlace[numbers[place]] == place) {
                lastPlace[numbers[place]] = -1;
            }
        }
        return best;
    }

    private float similarity(int common, int inRun) {
        return (float) common / (soughtCount + inRun - common);
    }
}

package io.coppice.engine.textsearch;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.textsearch.HeadlineText.Piece;
import io.coppice.engine.textsearch.HeadlineText.Span;
import io.coppice.engine.textsearch.TextToken.Kind;
import io.coppice.engine.types.Bytes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/// Chooses the excerpts of a document that show a query best, and writes them with its words marked.
final class Headline {
    private static final int MAX_LENGTH = 64 << 20;
    private static final Set<Kind> POOR_ENDS =
            Set.of(
                    Kind.SFLOAT,
                    Kind.VERSION,
                    Kind.FLOAT,
                    Kind.INT,
                    Kind.UINT,
                    Kind.PROTOCOL,
                    Kind.ENTITY);

    private record Excerpt(Span span, int words, int hits) {}

    private final HeadlineText text;
    private final HeadlineOptions options;
    private final List<Piece> pieces;
    private final int[] wordsBefore;
    private final int[] hitsBefore;
    private final BitSet shown = new BitSet();
    private final SearchBudget budget = new SearchBudget();

    Headline(HeadlineText text, HeadlineOptions options) {
        this.text = text;
        this.options = options;
        pieces = text.pieces();
        wordsBefore = new int[pieces.size() + 1];
        hitsBefore = new int[pieces.size() + 1];
        for (int i = 0; i < pieces.size(); i++) {
            wordsBefore[i + 1] = wordsBefore[i] + (pieces.get(i).isWord() ? 1 : 0);
            hitsBefore[i + 1] = hitsBefore[i] + (isHit(i) ? 1 : 0);
        }
    }

    String write() {
        if (options.maxFragments() != 0) {
            showFragments();
        } else if (options.highlightAll()) {
            shown.set(0, pieces.size());
        } else {
            showBestPassage();
        }
        if (shown.isEmpty()) {
            for (int i = 0; i < pieces.size() && wordsBefore[i] < options.minWords(); i++) {
                shown.set(i);
            }
        }
        return render();
    }

    private String render() {
        StringBuilder out = new StringBuilder();
        int previous = -1;
        for (int i = shown.nextSetBit(0); i >= 0; i = shown.nextSetBit(i + 1)) {
            Piece piece = pieces.get(i);
            if (piece.isEcho()) {
                continue;
            }
            if (previous >= 0 && leavesOut(previous, i)) {
                out.append(options.fragmentDelimiter());
            }
            previous = i;
            if (piece.token().kind() == Kind.TAG && !options.highlightAll()) {
                out.append(' ');
            } else if (!piece.isCompound()) {
                out.append(piece.isHit() ? options.startSel() : "");
                out.append(text.textOf(piece));
                out.append(piece.isHit() ? options.stopSel() : "");
            }
            if (out.length() > MAX_LENGTH) {
                throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "headline is too long")
                        .detail("The limit is %d characters.", MAX_LENGTH);
            }
        }
        return out.toString();
    }

    private boolean leavesOut(int after, int before) {
        return pieces.subList(after + 1, before).stream().anyMatch(piece -> !piece.isEcho());
    }

    /// Best is a whole cover, then the most hits, then a good end, then the earliest.
    private void showBestPassage() {
        Span best = null;
        long bestScore = -1;
        for (Span cover : text.covers()) {
            Span passage = passageAround(cover);
            long score =
                    (passage.last() >= cover.last() ? 1L << Integer.SIZE : 0)
                            + 2L * hits(passage.first(), passage.last())
                            + (isPoorEnd(passage.last()) ? 0 : 1);
            if (score > bestScore) {
                best = passage;
                bestScore = score;
            }
        }
        if (best != null) {
            shown.set(best.first(), best.last() + 1);
        }
    }

    private Span passageAround(Span cover) {
        int first = cover.first();
        int last = fill(first, cover.last());
        if (words(first, last) >= options.maxWords()) {
            // Whether to shorten it is judged from the piece after the cut, if the cover has one.
            int kept = words(first, last);
            for (int i = Math.min(last + 1, cover.last());
                    kept > options.minWords() && isPoorEnd(i);
                    i--) {
                kept -= words(i, i);
                last = i - 1;
            }
            return new Span(first, last);
        }
        while (last + 1 < pieces.size() && wantsMore(words(first, last), last)) {
            last++;
        }
        if (words(first, last) < options.minWords()) {
            while (first > 0 && wantsMore(words(first, last), first)) {
                first--;
            }
        }
        return new Span(first, last);
    }

    private boolean wantsMore(int words, int end) {
        return words < options.maxWords() && (words < options.minWords() || isPoorEnd(end));
    }

    /// The last piece, up to `limit`, of an excerpt that starts at `first` and stops when it is full.
    private int fill(int first, int limit) {
        int last = first;
        while (last < limit && words(first, last) < options.maxWords()) {
            last++;
        }
        return last;
    }

    /// Best is the most hits, then the fewest words, then the earliest.
    private void showFragments() {
        List<Excerpt> candidates = new ArrayList<>();
        text.covers().forEach(cover -> cut(cover, candidates));
        candidates.sort(
                Comparator.comparingInt(Excerpt::hits).reversed().thenComparingInt(Excerpt::words));
        int count = 0;
        for (Excerpt candidate : candidates) {
            int taken = shown.nextSetBit(candidate.span().first());
            if (count < options.maxFragments() && (taken < 0 || taken > candidate.span().last())) {
                Span fragment = withContext(candidate);
                shown.set(fragment.first(), fragment.last() + 1);
                count++;
            }
        }
    }

    /// Cuts a cover into excerpts that are short enough, and start and end with a hit.
    private void cut(Span cover, List<Excerpt> excerpts) {
        int first = cover.first();
        while (first <= cover.last()) {
            while (first < cover.last() && !isHit(first)) {
                first++;
            }
            int full = fill(first, cover.last());
            int last = Math.min(full + 1, cover.last());
            int words = words(first, full);
            if (last < cover.last()) {
                for (; last > first && !isHit(last); last--) {
                    words -= words(last, last);
                }
            }
            excerpts.add(new Excerpt(new Span(first, last), words, hits(first, full)));
            first = last + 1;
        }
    }

    /// Up to half of the room that is left goes to the words before it.
    private Span withContext(Excerpt excerpt) {
        Span core = excerpt.span();
        int room = options.maxWords() - excerpt.words();
        int first = core.first();
        while (first > 0 && !isTaken(first - 1) && words(first, core.first() - 1) < room / 2) {
            first--;
        }
        while (first < core.first() && isPoorEnd(first)) {
            first++;
        }
        room -= words(first, core.first() - 1);
        int last = core.last();
        while (last + 1 < pieces.size()
                && !isTaken(last + 1)
                && words(core.last() + 1, last) < room) {
            last++;
        }
        while (last > core.last() && isPoorEnd(last)) {
            last--;
        }
        return new Span(first, last);
    }

    private boolean isTaken(int index) {
        return shown.get(index) && !pieces.get(index).isEcho();
    }

    private boolean isHit(int index) {
        return pieces.get(index).isHit() && !pieces.get(index).isEcho();
    }

    /// An excerpt should not start or end with a short word, a number or what is no word, unless it is a hit.
    private boolean isPoorEnd(int index) {
        Piece piece = pieces.get(index);
        return !isHit(index)
                && (!piece.isWord()
                        || POOR_ENDS.contains(piece.token().kind())
                        || Bytes.of(text.textOf(piece)).length() <= options.shortWord());
    }

    /// Every loop that grows or shrinks an excerpt asks this, so the work is counted here.
    private int words(int first, int last) {
        budget.spend(1);
        return wordsBefore[last + 1] - wordsBefore[first];
    }

    private int hits(int first, int last) {
        return hitsBefore[last + 1] - hitsBefore[first];
    }
}

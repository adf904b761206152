package io.coppice.engine.textsearch;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.textsearch.QueryMatcher.Matches;
import io.coppice.engine.textsearch.TextToken.Kind;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import io.coppice.engine.types.TsVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The tokens of a document, and the stretches of them that match a query.
final class HeadlineText {
    private static final int MAX_TOKENS = 1 << 22;

    /// What it costs to keep a position, so that the budget bounds memory too.
    private static final int KEPT_STEPS = 20;

    /// @param isHit whether the query has its lexeme
    /// @param isEcho a word counts once more for each further time that the query has it, and is not written again
    record Piece(TextToken token, boolean isHit, boolean isEcho) {
        /// A whole whose parts follow, and stand for it.
        boolean isCompound() {
            return token.kind() == Kind.URL || token.kind().isHyphenated();
        }

        boolean isWord() {
            return token.kind() != Kind.BLANK && token.kind() != Kind.TAG && !isCompound();
        }
    }

    /// The pieces from `first` to `last`, both included.
    record Span(int first, int last) {}

    private record Hit(Bytes lexeme, int position, Span pieces) {}

    private final String text;
    private final TsQuery query;
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Hit> hits = new ArrayList<>();
    private final SearchBudget budget = new SearchBudget();
    private int position;

    HeadlineText(TextAnalyzer analyzer, String text, TsQuery query) {
        this.text = text;
        this.query = query;
        List<Lexeme> terms = query.lexemes();
        TextSplitter.split(text, token -> add(token, analyzer, terms));
    }

    private void add(TextToken token, TextAnalyzer analyzer, List<Lexeme> terms) {
        if (TextAnalyzer.isTooLong(token, text)) {
            return;
        }
        if (pieces.size() > MAX_TOKENS) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "text is too long for a headline")
                    .detail("The limit is %d tokens.", MAX_TOKENS);
        }
        int first = pieces.size();
        if (token.kind().isIndexed()) {
            position = Math.min(position + 1, TsVector.MAX_POSITION);
            Bytes lexeme = analyzer.lexeme(token.kind(), token.in(text));
            budget.spend(terms.size());
            for (Lexeme term : terms) {
                if (lexeme != null && term.matches(lexeme)) {
                    pieces.add(new Piece(token, true, pieces.size() > first));
                }
            }
            if (lexeme != null && pieces.size() > first) {
                hits.add(new Hit(lexeme, position, new Span(first, pieces.size() - 1)));
                return;
            }
        }
        pieces.add(new Piece(token, false, false));
    }

    List<Piece> pieces() {
        return pieces;
    }

    String textOf(Piece piece) {
        return piece.token().in(text);
    }

    /// The shortest stretches that match, from left to right.
    List<Span> covers() {
        Node root = query.root();
        List<Matches> needs = root == null ? null : needs(root);
        List<Span> covers = new ArrayList<>();
        if (root == null || needs == null || needs.isEmpty()) {
            return covers;
        }
        int from = 0;
        for (int end = nextEnd(needs, from); end >= 0; end = nextEnd(needs, from)) {
            int start = Math.max(from, lastStart(needs, end));
            List<Hit> within =
                    hits.subList(hitsBefore(start), hitsBefore(Math.max(start, end + 1)));
            if (!within.isEmpty() && QueryMatcher.matches(documentOf(within), root)) {
                covers.add(
                        new Span(
                                within.getFirst().pieces().first(),
                                within.getLast().pieces().last()));
            }
            from = start + 1;
        }
        return covers;
    }

    /// A cover has one match out of each of these. Null if the document cannot match.
    private @Nullable List<Matches> needs(Node node) {
        return switch (node) {
            case Lexeme _, TsQuery.Phrase _ -> {
                Matches found = QueryMatcher.locate(documentOf(hits), node);
                yield found == null || !found.any()
                        ? null
                        : found.negated() ? List.of() : List.of(found);
            }
            case TsQuery.Not not -> needs(not.operand()) == null ? List.of() : null;
            case TsQuery.And and -> {
                List<Matches> left = needs(and.left());
                List<Matches> right = needs(and.right());
                yield left == null || right == null ? null : Lists.concat(left, right);
            }
            case TsQuery.Or or -> either(needs(or.left()), needs(or.right()));
        };
    }

    private @Nullable List<Matches> either(
            @Nullable List<Matches> left, @Nullable List<Matches> right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        if (left.isEmpty() || right.isEmpty()) {
            return left.isEmpty() ? right : left;
        }
        if ((long) left.size() * right.size() > TsQuery.MAX_NODES) {
            throw SqlError.of(
                            SqlState.STATEMENT_TOO_COMPLEX, "tsquery is too complex for a headline")
                    .detail("The limit is %d combinations of its terms.", TsQuery.MAX_NODES);
        }
        List<Matches> unions = new ArrayList<>();
        for (Matches one : left) {
            for (Matches other : right) {
                budget.spend((long) KEPT_STEPS * (one.ends().length + other.ends().length));
                int[] ends =
                        IntStream.concat(Arrays.stream(one.ends()), Arrays.stream(other.ends()))
                                .sorted()
                                .distinct()
                                .toArray();
                unions.add(new Matches(ends, false, Math.max(one.width(), other.width())));
            }
        }
        return unions;
    }

    /// The first position by which every need has been met since `from`, or -1.
    private static int nextEnd(List<Matches> needs, int from) {
        int end = -1;
        for (Matches need : needs) {
            int next = countBelow(need.ends(), from);
            if (next == need.ends().length) {
                return -1;
            }
            end = Math.max(end, need.ends()[next]);
        }
        return end;
    }

    /// The last position from which a match of every need starts by `end`.
    private static int lastStart(List<Matches> needs, int end) {
        int start = end;
        for (Matches need : needs) {
            int last = countBelow(need.ends(), end + need.width() + 1) - 1;
            start = Math.min(start, need.ends()[last] - need.width());
        }
        return start;
    }

    private static int countBelow(int[] rising, int value) {
        int place = Arrays.binarySearch(rising, value);
        return place < 0 ? -place - 1 : place;
    }

    private int hitsBefore(int wanted) {
        int low = 0;
        int high = hits.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (hits.get(middle).position() < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /// Plain text has no weights, so those of the query are ignored.
    private QueryMatcher.Document documentOf(List<Hit> hits) {
        return term -> {
            budget.spend(hits.size());
            return QueryMatcher.distinct(
                    hits.stream()
                            .filter(hit -> term.matches(hit.lexeme()))
                            .mapToInt(Hit::position)
                            .toArray());
        };
    }
}

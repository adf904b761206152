package io.coppice.engine.textsearch;

import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsQuery.And;
import io.coppice.engine.types.TsQuery.Binary;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import io.coppice.engine.types.TsQuery.Not;
import io.coppice.engine.types.TsQuery.Or;
import io.coppice.engine.types.TsQuery.Phrase;
import io.coppice.engine.types.TsQueryReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes one query of words, in any of the four syntaxes.
final class TsQueryBuilder {
    /// Holds a stop word's place until the distances of phrases have been widened for it.
    private static final Lexeme STOP_WORD = new Lexeme(Bytes.EMPTY, false, 0);

    /// What a search box ignores outside quotes.
    private static final String OPERATORS = "!&|()<";

    private record Placed(Lexeme lexeme, int position) {}

    /// What is left of a node, and how many positions it has lost on each side. If nothing is left, both are its width.
    private record Trimmed(@Nullable Node node, int before, int after) {}

    private final TextAnalyzer analyzer;
    private int nodes;

    TsQueryBuilder(TextAnalyzer analyzer) {
        this.analyzer = analyzer;
    }

    TsQuery withOperators(String text) {
        return withoutStopWords(TsQueryReader.read(text, operand -> words(operand, true)).root());
    }

    TsQuery allWords(String text) {
        return withoutStopWords(words(text, false));
    }

    TsQuery phrase(String text) {
        return withoutStopWords(words(text, true));
    }

    /// Words, "phrases", `or` and `-`. No text is a syntax error.
    TsQuery webSearch(String text) {
        ScannedText in = new ScannedText(text);
        Node alternatives = null;
        Node terms = null;
        int at = skipIgnored(in, 0);
        while (at < text.length()) {
            int negations = 0;
            for (; in.at(at) == '-'; at = skipIgnored(in, at + 1)) {
                negations++;
                countNode();
            }
            boolean quoted = in.at(at) == '"';
            int end = in.skip(at + 1, c -> c != '"' && (quoted || !endsWord(c)));
            Node term =
                    at < text.length()
                            ? words(text.substring(quoted ? at + 1 : at, end), true)
                            : STOP_WORD;
            for (; negations > 0; negations--) {
                term = new Not(term);
            }
            terms = terms == null ? term : new And(terms, term);
            at = skipIgnored(in, quoted ? end + 1 : end);
            if (at >= text.length() || isOr(in, at)) {
                alternatives = alternatives == null ? terms : new Or(alternatives, terms);
                terms = null;
                at = skipIgnored(in, at + 2);
            }
        }
        return withoutStopWords(alternatives);
    }

    private static boolean endsWord(int c) {
        return c == ':' || isIgnored(c);
    }

    private static boolean isIgnored(int c) {
        return TsQuery.isSpace(c) || ScannedText.isOneOf(c, OPERATORS);
    }

    private static int skipIgnored(ScannedText in, int from) {
        return in.skip(from, TsQueryBuilder::isIgnored);
    }

    /// At the end of the text it is a word like any other.
    private static boolean isOr(ScannedText in, int at) {
        int next = in.at(at + 2);
        return in.text().regionMatches(true, at, "or", 0, 2)
                && !ScannedText.isAlphanumeric(next)
                && !ScannedText.isOneOf(next, "-_")
                && in.skip(at + 2 + Character.charCount(next), TsQuery::isSpace)
                        < in.text().length();
    }

    private Node words(String text, boolean inOrder) {
        return words(new Lexeme(Bytes.of(text), false, 0), inOrder);
    }

    private Node words(Lexeme operand, boolean inOrder) {
        countNode();
        List<Placed> found = new ArrayList<>();
        analyzer.analyze(
                operand.text().toString(),
                0,
                (text, position) -> {
                    countNode();
                    found.add(
                            new Placed(
                                    new Lexeme(text, operand.prefix(), operand.weights()),
                                    position));
                });
        Node node = found.isEmpty() ? STOP_WORD : found.getFirst().lexeme();
        for (int i = 1; i < found.size(); i++) {
            Lexeme next = found.get(i).lexeme();
            int distance = found.get(i).position() - found.get(i - 1).position();
            node = inOrder ? new Phrase(node, next, distance) : new And(node, next);
        }
        return node;
    }

    /// Gives up on a huge text before all of it is in memory.
    private void countNode() {
        if (++nodes > 2 * TsQuery.MAX_NODES) {
            throw TsQuery.tooLarge();
        }
    }

    private static TsQuery withoutStopWords(@Nullable Node unchecked) {
        Node root = new TsQuery(unchecked).root();
        return root == null ? TsQuery.EMPTY : new TsQuery(trim(root).node());
    }

    private static Trimmed trim(Node node) {
        return switch (node) {
            case Lexeme lexeme -> new Trimmed(lexeme.equals(STOP_WORD) ? null : lexeme, 0, 0);
            case Not not -> {
                Trimmed inner = trim(not.operand());
                yield inner.node() == null
                        ? inner
                        : new Trimmed(new Not(inner.node()), inner.before(), inner.after());
            }
            case Phrase phrase ->
                    trimPhrase(trim(phrase.left()), trim(phrase.right()), phrase.distance());
            case Binary both -> {
                Trimmed left = trim(both.left());
                Trimmed right = trim(both.right());
                if (left.node() == null && right.node() == null) {
                    yield left.before() > right.before() ? left : right;
                }
                if (left.node() == null || right.node() == null) {
                    yield left.node() == null ? right : left;
                }
                yield new Trimmed(
                        both instanceof And
                                ? new And(left.node(), right.node())
                                : new Or(left.node(), right.node()),
                        0,
                        0);
            }
        };
    }

    private static Trimmed trimPhrase(Trimmed left, Trimmed right, int distance) {
        int gap = left.after() + distance + right.before();
        if (left.node() == null) {
            return new Trimmed(right.node(), gap, right.node() == null ? gap : right.after());
        }
        return right.node() == null
                ? new Trimmed(left.node(), left.before(), gap)
                : new Trimmed(
                        new Phrase(left.node(), right.node(), TsQuery.checkDistance(gap)),
                        left.before(),
                        right.after());
    }
}

package io.coppice.engine.textsearch;

import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsQuery.And;
import io.coppice.engine.types.TsQuery.Binary;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import io.coppice.engine.types.TsQuery.Not;
import io.coppice.engine.types.TsQuery.Or;
import io.coppice.engine.types.TsQuery.Phrase;
import io.coppice.engine.types.TsVector;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// Decides whether a document matches a query. Within a phrase, every operator works on sets of positions.
public final class QueryMatcher {
    /// Where a document has a query's lexemes.
    interface Document {
        /// Rising and distinct. Null if it has the lexeme but does not say where.
        int @Nullable [] positions(Lexeme lexeme);

        default boolean has(Lexeme lexeme) {
            int[] positions = positions(lexeme);
            return positions == null || positions.length > 0;
        }
    }

    /// The positions at which the matches of a node end, or if `negated` all the others.
    ///
    /// @param width how far before its end a match starts
    record Matches(int[] ends, boolean negated, int width) {
        static final Matches NONE = new Matches(new int[0], false, 0);

        boolean any() {
            return negated || ends.length > 0;
        }
    }

    private record Vector(TsVector vector, SearchBudget budget) implements Document {
        @Override
        public boolean has(Lexeme lexeme) {
            return lexeme.weights() == 0
                    ? isAt(vector.seek(lexeme.text()), lexeme)
                    : Document.super.has(lexeme);
        }

        @Override
        public int @Nullable [] positions(Lexeme lexeme) {
            BitSet positions = new BitSet();
            for (int i = vector.seek(lexeme.text()); isAt(i, lexeme); i++) {
                int[] marks = vector.marks(i);
                budget.spend(1L + marks.length);
                if (marks.length == 0) {
                    return null;
                }
                for (int mark : marks) {
                    if (lexeme.allows(TsVector.weight(mark))) {
                        positions.set(TsVector.position(mark));
                    }
                }
            }
            return positions.stream().toArray();
        }

        private boolean isAt(int index, Lexeme lexeme) {
            return index < vector.size() && lexeme.matches(vector.lexeme(index));
        }
    }

    private QueryMatcher() {}

    public static boolean matches(TsVector vector, TsQuery query) {
        return query.root() != null
                && matches(new Vector(vector, new SearchBudget()), query.root());
    }

    static boolean matches(Document document, Node node) {
        return switch (node) {
            case Lexeme lexeme -> document.has(lexeme);
            case Not not -> !matches(document, not.operand());
            case And and -> matches(document, and.left()) && matches(document, and.right());
            case Or or -> matches(document, or.left()) || matches(document, or.right());
            case Phrase phrase -> {
                Matches found = locate(document, phrase);
                yield found != null && found.any();
            }
        };
    }

    /// Null if it depends on positions that the document does not have.
    static @Nullable Matches locate(Document document, Node node) {
        return switch (node) {
            case Lexeme lexeme -> {
                int[] positions = document.positions(lexeme);
                yield positions == null ? null : new Matches(positions, false, 0);
            }
            case Not not -> {
                Matches inner = locate(document, not.operand());
                yield inner == null
                        ? null
                        : new Matches(inner.ends(), !inner.negated(), inner.width());
            }
            case Binary both ->
                    combine(both, locate(document, both.left()), locate(document, both.right()));
        };
    }

    private static @Nullable Matches combine(
            Binary node, @Nullable Matches left, @Nullable Matches right) {
        boolean either = node instanceof Or;
        boolean noLeft = left != null && !left.any();
        boolean noRight = right != null && !right.any();
        if (either ? noLeft && noRight : noLeft || noRight) {
            return Matches.NONE;
        }
        if (left == null || right == null) {
            return null;
        }
        if (noLeft || noRight) {
            return noLeft ? right : left;
        }
        if (node instanceof Phrase phrase) {
            int shift = phrase.distance() + right.width();
            return merge(left, shift, right, 0, false, left.width() + shift);
        }
        // The two start together, and the narrower is taken to end with the wider.
        int width = Math.max(left.width(), right.width());
        return merge(left, width - left.width(), right, width - right.width(), either, width);
    }

    /// Drops the repeats from rising positions.
    static int[] distinct(int[] rising) {
        int count = 0;
        for (int position : rising) {
            if (count == 0 || rising[count - 1] != position) {
                rising[count++] = position;
            }
        }
        return Arrays.copyOf(rising, count);
    }

    /// The union or the intersection of two sets, each moved to the right.
    private static Matches merge(
            Matches left, int leftShift, Matches right, int rightShift, boolean union, int width) {
        boolean negated =
                union ? left.negated() || right.negated() : left.negated() && right.negated();
        int[] ends = new int[left.ends().length + right.ends().length];
        int count = 0;
        int l = 0;
        int r = 0;
        while (l < left.ends().length || r < right.ends().length) {
            int leftEnd = l < left.ends().length ? left.ends()[l] + leftShift : Integer.MAX_VALUE;
            int rightEnd =
                    r < right.ends().length ? right.ends()[r] + rightShift : Integer.MAX_VALUE;
            int end = Math.min(leftEnd, rightEnd);
            boolean inLeft = (leftEnd == end) != left.negated();
            boolean inRight = (rightEnd == end) != right.negated();
            if ((union ? inLeft || inRight : inLeft && inRight) != negated) {
                ends[count++] = end;
            }
            l += leftEnd == end ? 1 : 0;
            r += rightEnd == end ? 1 : 0;
        }
        return new Matches(Arrays.copyOf(ends, count), negated, width);
    }
}
